BEGIN TRANSACTION;
CREATE TABLE asset_tags (
        asset_id INTEGER NOT NULL,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (asset_id, key)
    ) STRICT, WITHOUT ROWID;
INSERT INTO "asset_tags" VALUES(6,'treasure','Treasure');
INSERT INTO "asset_tags" VALUES(10,'treasure','Treasure');
CREATE TABLE assets (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        folder_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        size INTEGER NOT NULL,
        mtime_ns INTEGER NOT NULL,
        inode INTEGER NOT NULL,
        missing INTEGER NOT NULL DEFAULT 0,
        -- A package that shows as a bundle. Its own file is listed no more than a support file is.
        opened INTEGER NOT NULL DEFAULT 0,
        import_id INTEGER NOT NULL,
        removed INTEGER NOT NULL DEFAULT 0,
        bundle_id INTEGER,
        category_id INTEGER,
        notes TEXT NOT NULL DEFAULT '',
        -- The user's override: an SPDX id, 'custom' or 'none'.
        license TEXT
    ) STRICT;
INSERT INTO "assets" VALUES(1,1,'License.txt',37,1798914094276848633,3654610,0,0,1,0,1,NULL,'',NULL);
INSERT INTO "assets" VALUES(2,1,'extras.zip',370,1798914094277659973,3654665,0,1,1,0,1,NULL,'',NULL);
INSERT INTO "assets" VALUES(3,2,'barrel.mtl',37,1798914094276957445,3654655,0,0,1,0,2,NULL,'',NULL);
INSERT INTO "assets" VALUES(4,2,'barrel.obj',367,1798914094276914692,3654647,0,0,1,0,2,1,'Leaks at the bottom','CC-BY-4.0');
INSERT INTO "assets" VALUES(5,2,'oak.png',77,1798914094276989914,3654656,0,0,1,0,2,NULL,'',NULL);
INSERT INTO "assets" VALUES(6,3,'coin.png',76,1798914094277032848,3654660,0,0,1,0,6,NULL,'',NULL);
INSERT INTO "assets" VALUES(7,3,'draft.png',69,1798914094277623889,3654664,0,0,1,1,3,NULL,'',NULL);
INSERT INTO "assets" VALUES(8,3,'épée.png',77,1798914094277559664,3654661,0,0,1,0,3,NULL,'',NULL);
INSERT INTO "assets" VALUES(9,5,'gem.png',77,332570281484,0,0,0,1,0,5,NULL,'',NULL);
INSERT INTO "assets" VALUES(10,5,'heart.png',73,317353665065,0,0,0,1,0,5,NULL,'',NULL);
CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        client TEXT NOT NULL,
        action TEXT NOT NULL
    ) STRICT;
INSERT INTO "audit" VALUES(1,'2027-01-02T18:22:34Z','command line','Imported 8 assets from ''kit'' ({sources}/kit)');
INSERT INTO "audit" VALUES(2,'2027-01-02T18:22:35Z','command line','Tagged 2 assets ''Treasure''');
INSERT INTO "audit" VALUES(3,'2027-01-02T18:22:35Z','command line','Created bundle ''Favourites''');
INSERT INTO "audit" VALUES(4,'2027-01-02T18:22:35Z','command line','Moved 1 asset into ''Favourites''');
INSERT INTO "audit" VALUES(5,'2027-01-02T18:22:35Z','command line','Created category ''Props''');
INSERT INTO "audit" VALUES(6,'2027-01-02T18:22:35Z','command line','Put 1 asset in category ''Props''');
INSERT INTO "audit" VALUES(7,'2027-01-02T18:22:35Z','command line','Changed the categories of 1 bundle');
INSERT INTO "audit" VALUES(8,'2027-01-02T18:22:35Z','command line','Created project ''Dungeon''');
INSERT INTO "audit" VALUES(9,'2027-01-02T18:22:35Z','command line','Added 1 asset and 1 bundle to project ''Dungeon''');
INSERT INTO "audit" VALUES(10,'2027-01-02T18:22:35Z','command line','Set the notes and licence of 1 asset');
INSERT INTO "audit" VALUES(11,'2027-01-02T18:22:35Z','command line','Removed 1 asset from the library');
INSERT INTO "audit" VALUES(12,'2027-01-02T18:22:35Z','command line','Renamed bundle ''Favourites'' to ''Best''');
INSERT INTO "audit" VALUES(13,'2027-01-02T18:22:35Z','command line','Undid: Renamed bundle ''Favourites'' to ''Best''');
CREATE TABLE bundle_categories (
        bundle_id INTEGER NOT NULL REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        category_id INTEGER NOT NULL REFERENCES categories DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (bundle_id, category_id)
    ) STRICT, WITHOUT ROWID;
INSERT INTO "bundle_categories" VALUES(1,1);
CREATE TABLE bundles (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent_id INTEGER REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        name TEXT NOT NULL,
        in_package INTEGER NOT NULL DEFAULT 0,
        import_id INTEGER,
        -- 1: by the user. 2: because its folder is gone and it holds nothing.
        removed INTEGER NOT NULL DEFAULT 0
    ) STRICT;
INSERT INTO "bundles" VALUES(1,NULL,'kit',0,1,0);
INSERT INTO "bundles" VALUES(2,1,'models',0,1,0);
INSERT INTO "bundles" VALUES(3,1,'sprites',0,1,0);
INSERT INTO "bundles" VALUES(4,1,'extras.zip',1,1,0);
INSERT INTO "bundles" VALUES(5,4,'icons',1,1,0);
INSERT INTO "bundles" VALUES(6,NULL,'Favourites',0,NULL,0);
CREATE TABLE categories (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE
    ) STRICT;
INSERT INTO "categories" VALUES(1,'Props','props');
CREATE TABLE folders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent_id INTEGER,
        path TEXT NOT NULL UNIQUE,
        -- The bundle that new files join, and the import that took the folder whole. Both are null where
        -- only single files were imported.
        bundle_id INTEGER,
        import_id INTEGER,
        -- The innermost package that this folder is, or is in.
        package_id INTEGER,
        -- '' in a plain folder. In the top folder of a pack, the ecosystem that it gives to its files.
        mark TEXT NOT NULL DEFAULT '',
        -- These two follow from the marks of the folder and its ancestors.
        pack_id INTEGER NOT NULL DEFAULT 0,
        ecosystem TEXT NOT NULL DEFAULT 'generic',
        inode INTEGER NOT NULL DEFAULT 0,
        offline INTEGER NOT NULL DEFAULT 0,
        missing INTEGER NOT NULL DEFAULT 0,
        -- A hash of the names, sizes and times last listed, so that a rescan skips what is unchanged.
        listing INTEGER NOT NULL DEFAULT 0
    ) STRICT;
INSERT INTO "folders" VALUES(1,NULL,'{sources}/kit',1,1,NULL,'generic',1,'generic',3654594,0,0,6005693297360066332);
INSERT INTO "folders" VALUES(2,1,'{sources}/kit/models',2,1,NULL,'',1,'generic',3654631,0,0,5344801040525658437);
INSERT INTO "folders" VALUES(3,1,'{sources}/kit/sprites',3,1,NULL,'',1,'generic',3654657,0,0,6477403592765445077);
INSERT INTO "folders" VALUES(4,1,'{sources}/kit/extras.zip',4,1,4,'generic',4,'generic',0,0,0,1);
INSERT INTO "folders" VALUES(5,4,'{sources}/kit/extras.zip/icons',5,1,4,'',4,'generic',0,0,0,451624736725479991);
CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        by_assistant INTEGER NOT NULL,
        -- 0 while the entry stands. Otherwise its place in the order of undoing, which redo retraces.
        undone INTEGER NOT NULL DEFAULT 0,
        changeset BLOB NOT NULL
    ) STRICT;
INSERT INTO "history" VALUES(1,'Imported 8 assets',0,0,X'5409010000000000000000696D706F727473001700010000000000000001000000000000000100000000000000000000000000000000010000000000000001');
INSERT INTO "history" VALUES(2,'Tagged 2 assets ''Treasure''',0,0,X'540301020061737365745F7461677300120001000000000000000A030874726561737572650308547265617375726512000100000000000000060308747265617375726503085472656173757265');
INSERT INTO "history" VALUES(3,'Created bundle ''Favourites''',0,0,X'540601000000000062756E646C657300120001000000000000000605030A4661766F75726974657301000000000000000005010000000000000000');
INSERT INTO "history" VALUES(4,'Moved 1 asset into ''Favourites''',0,0,X'540E010000000000000000000000000061737365747300170001000000000000000600000000000000000001000000000000000300000000000000000000000000010000000000000006000000');
INSERT INTO "history" VALUES(5,'Created category ''Props''',0,0,X'540301000063617465676F72696573001200010000000000000001030550726F7073030570726F7073');
INSERT INTO "history" VALUES(6,'Put 1 asset in category ''Props''',0,0,X'540E01000000000000000000000000006173736574730017000100000000000000040000000000000000000005000000000000000000000000000100000000000000010000');
INSERT INTO "history" VALUES(7,'Changed the categories of 1 bundle',0,0,X'5402010262756E646C655F63617465676F72696573001200010000000000000001010000000000000001');
INSERT INTO "history" VALUES(8,'Created project ''Dungeon''',0,0,X'540301000070726F6A65637473001200010000000000000001030744756E67656F6E030C4120736D616C6C2067616D65');
INSERT INTO "history" VALUES(9,'Added 1 asset and 1 bundle to project ''Dungeon''',0,0,X'5402020170726F6A6563745F6173736574730012000100000000000000040100000000000000015402020170726F6A6563745F62756E646C6573001200010000000000000006010000000000000001');
INSERT INTO "history" VALUES(10,'Set the notes and licence of 1 asset',0,0,X'540E0100000000000000000000000000617373657473001700010000000000000004000000000000000000000003000500000000000000000000000003134C65616B732061742074686520626F74746F6D030943432D42592D342E30');
INSERT INTO "history" VALUES(11,'Removed 1 asset from the library',0,0,X'540E010000000000000000000000000061737365747300170001000000000000000700000000000000000100000000000000000000000000000000000000000001000000000000000100000000');
INSERT INTO "history" VALUES(12,'Renamed bundle ''Favourites'' to ''Best''',0,1,X'540601000000000062756E646C657300170001000000000000000600030A4661766F7572697465730000000000030442657374000000');
CREATE TABLE imports (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL,
        target_bundle_id INTEGER,
        client TEXT NOT NULL,
        by_assistant INTEGER NOT NULL,
        state TEXT NOT NULL,
        report TEXT NOT NULL DEFAULT '{}',
        entry_id INTEGER,
        -- Undoing an import clears this one flag, which hides all that the import made.
        active INTEGER NOT NULL DEFAULT 0
    ) STRICT;
INSERT INTO "imports" VALUES(1,'{sources}/kit',NULL,'command line',0,'done','{"import_id":1,"state":"done","path":"{sources}/kit","file_count":null,"package_count":null,"seen":10,"imported":8,"packages":1,"failed":0,"root_bundle_id":1,"link":"assetkeep://bundle/1"}',1,1);
CREATE TABLE library (uuid TEXT NOT NULL, revision INTEGER NOT NULL) STRICT;
INSERT INTO "library" VALUES('d6c732a076ad513b68ebce4f9f235dc6',6697476);
CREATE TABLE project_assets (
        asset_id INTEGER NOT NULL,
        project_id INTEGER NOT NULL REFERENCES projects DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (project_id, asset_id)
    ) STRICT, WITHOUT ROWID;
INSERT INTO "project_assets" VALUES(4,1);
CREATE TABLE project_bundles (
        bundle_id INTEGER NOT NULL REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        project_id INTEGER NOT NULL REFERENCES projects DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (project_id, bundle_id)
    ) STRICT, WITHOUT ROWID;
INSERT INTO "project_bundles" VALUES(6,1);
CREATE TABLE projects (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        description TEXT NOT NULL
    ) STRICT;
INSERT INTO "projects" VALUES(1,'Dungeon','A small game');
CREATE INDEX bundles_by_parent ON bundles (parent_id, name COLLATE NOCASE);
CREATE INDEX folders_by_parent ON folders (parent_id);
CREATE INDEX lost_folders ON folders (inode) WHERE missing OR offline;
CREATE INDEX assets_by_place ON assets (folder_id, name);
CREATE INDEX missing_assets ON assets (size) WHERE missing;
CREATE INDEX asset_tags_by_key ON asset_tags (key);
CREATE VIEW live_assets AS SELECT * FROM assets
        WHERE NOT removed AND (SELECT active FROM imports WHERE imports.id = import_id);
CREATE VIEW live_bundles AS SELECT * FROM bundles
        WHERE NOT removed AND coalesce((SELECT active FROM imports WHERE imports.id = import_id), 1);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('imports',1);
INSERT INTO "sqlite_sequence" VALUES('bundles',6);
INSERT INTO "sqlite_sequence" VALUES('folders',5);
INSERT INTO "sqlite_sequence" VALUES('assets',10);
INSERT INTO "sqlite_sequence" VALUES('history',12);
INSERT INTO "sqlite_sequence" VALUES('categories',1);
INSERT INTO "sqlite_sequence" VALUES('projects',1);
COMMIT;
PRAGMA user_version = 1;
