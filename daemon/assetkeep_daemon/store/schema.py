"""The tables of each database file."""

# Each script takes the library from the version that is its index to the next. A released one never changes.
MIGRATIONS = (
    """
    -- `uuid` ties the caches to this library; `revision` counts commits, so a stale index is noticed.
    CREATE TABLE library (uuid TEXT NOT NULL, revision INTEGER NOT NULL) STRICT;
    INSERT INTO library VALUES (lower(hex(randomblob(16))), 0);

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

    CREATE TABLE bundles (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        parent_id INTEGER REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        name TEXT NOT NULL,
        in_package INTEGER NOT NULL DEFAULT 0,
        import_id INTEGER,
        -- 1: by the user. 2: because its folder is gone and it holds nothing.
        removed INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX bundles_by_parent ON bundles (parent_id, name COLLATE NOCASE);

    -- The disk as it was last seen. A package, and each folder in it, is a folder too.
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
    CREATE INDEX folders_by_parent ON folders (parent_id);
    CREATE INDEX lost_folders ON folders (inode) WHERE missing OR offline;

    CREATE TABLE categories (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        key TEXT NOT NULL UNIQUE
    ) STRICT;

    -- A row is never deleted, so that an id is never reused and tags outlive any accident.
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
    CREATE INDEX assets_by_place ON assets (folder_id, name);
    CREATE INDEX missing_assets ON assets (size) WHERE missing;

    -- `key` is the case-folded name.
    CREATE TABLE asset_tags (
        asset_id INTEGER NOT NULL,
        key TEXT NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (asset_id, key)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX asset_tags_by_key ON asset_tags (key);

    CREATE TABLE bundle_categories (
        bundle_id INTEGER NOT NULL REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        category_id INTEGER NOT NULL REFERENCES categories DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (bundle_id, category_id)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE projects (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        description TEXT NOT NULL
    ) STRICT;
    CREATE TABLE project_assets (
        asset_id INTEGER NOT NULL,
        project_id INTEGER NOT NULL REFERENCES projects DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (project_id, asset_id)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE project_bundles (
        bundle_id INTEGER NOT NULL REFERENCES bundles DEFERRABLE INITIALLY DEFERRED,
        project_id INTEGER NOT NULL REFERENCES projects DEFERRABLE INITIALLY DEFERRED,
        PRIMARY KEY (project_id, bundle_id)
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE history (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        label TEXT NOT NULL,
        by_assistant INTEGER NOT NULL,
        -- 0 while the entry stands. Otherwise its place in the order of undoing, which redo retraces.
        undone INTEGER NOT NULL DEFAULT 0,
        changeset BLOB NOT NULL
    ) STRICT;
    CREATE TABLE audit (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
        client TEXT NOT NULL,
        action TEXT NOT NULL
    ) STRICT;

    CREATE VIEW live_assets AS SELECT * FROM assets
        WHERE NOT removed AND (SELECT active FROM imports WHERE imports.id = import_id);
    CREATE VIEW live_bundles AS SELECT * FROM bundles
        WHERE NOT removed AND coalesce((SELECT active FROM imports WHERE imports.id = import_id), 1);
    """,
)

# What workers learned of each file. It has no migrations: any change here starts it afresh.
READINGS = """
    CREATE TABLE inspections (
        asset_id INTEGER PRIMARY KEY,
        -- The file that this row came from. `version` is a hash of its name and of its reader's version.
        size INTEGER NOT NULL,
        mtime_ns INTEGER NOT NULL,
        version INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        file_type TEXT NOT NULL,
        either_image INTEGER NOT NULL,
        asset_class TEXT NOT NULL,
        facts TEXT NOT NULL,
        text TEXT NOT NULL,
        refs TEXT NOT NULL,
        uid TEXT NOT NULL,
        problem TEXT NOT NULL,
        -- The inherited licence: an SPDX id, 'custom', 'mixed', or '' for none. Null until known.
        license TEXT,
        -- A hash that files share when they are in one pack and owe the same credits.
        credit INTEGER NOT NULL DEFAULT 0,
        -- Null until a preview was tried; then whether there is one.
        drawn INTEGER,
        -- The preview's main colours, commonest first, with spaces between.
        colours TEXT NOT NULL DEFAULT '',
        -- A small signature of the preview, for finding what looks alike.
        look BLOB
    ) STRICT;
    CREATE TABLE mentions (
        key TEXT NOT NULL,
        asset_id INTEGER NOT NULL,
        PRIMARY KEY (key, asset_id)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX mentions_by_asset ON mentions (asset_id);
    CREATE TABLE previews (asset_id INTEGER PRIMARY KEY, image BLOB NOT NULL) STRICT;
    -- `readers` stands for the versions of all readers, so that an upgrade is noticed without a full pass.
    CREATE TABLE readings (revision INTEGER NOT NULL, readers INTEGER NOT NULL) STRICT;
    INSERT INTO readings VALUES (random() & 0xFFFFFFFF, 0);
"""
