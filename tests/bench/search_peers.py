"""Other ways to search the same files, each set up as its documentation advises."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import apsw

from assetkeep_daemon.search.words import words_of

FILESYSTEM_SERVER = (
    Path(__file__).parents[1] / "node/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"
)
FACETS = ("file_type", "asset_class", "category", "tag")


class Entry(NamedTuple):
    path: str
    file_type: str
    asset_class: str = ""
    category: str = ""
    tag: str = ""

    @property
    def name(self):
        return " ".join(words_of(self.path.rpartition("/")[2].rpartition(".")[0]))

    @property
    def folder(self):
        return " ".join(words_of(self.path.rpartition("/")[0]))


class Tantivy:
    """One merged segment, stemmed text without positions, and fast fields for the facets."""

    def __init__(self, entries):
        import tantivy

        builder = tantivy.SchemaBuilder()
        for field in ("name", "folder"):
            builder.add_text_field(field, tokenizer_name="en_stem", index_option="freq")
        for field in FACETS:
            builder.add_text_field(field, tokenizer_name="raw", index_option="basic", fast=True)
        self.index = tantivy.Index(builder.build())
        writer = self.index.writer(heap_size=1_000_000_000, num_threads=1)
        for entry in entries:
            fields = {
                field: value for field in ("name", "folder", *FACETS) if (value := getattr(entry, field))
            }
            writer.add_document(tantivy.Document(**fields))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()
        self.searcher = self.index.searcher()
        self.facets = {field: {"terms": {"field": field, "size": 12}} for field in FACETS}

    def search(self, text, file_type):
        text = " ".join(f"+{word}" for word in text.split()) + (
            f" +file_type:{file_type}" if file_type else ""
        )
        query = self.index.parse_query(text, ["name", "folder", "tag"], field_boosts={"name": 3.0})
        return self.searcher.search(query, 20).count, self.searcher.aggregate(query, self.facets)


class Fts5:
    def __init__(self, entries):
        self.connection = apsw.Connection(":memory:")
        self.connection.execute(
            f"""CREATE TABLE files (id INTEGER PRIMARY KEY, {", ".join(FACETS)});
            CREATE VIRTUAL TABLE words USING fts5 (name, folder, label, content='', tokenize='porter')"""
        )
        with self.connection:
            for number, entry in enumerate(entries):
                self.connection.execute(
                    "INSERT INTO files VALUES (?, ?, ?, ?, ?); "
                    "INSERT INTO words (rowid, name, folder, label) VALUES (?, ?, ?, ?)",
                    (number, *entry[1:], number, entry.name, entry.folder, entry.tag),
                )
        self.connection.execute("INSERT INTO words (words) VALUES ('optimize')")

    def best(self, text, file_type, limit=20):
        return [
            row[0]
            for row in self._select("id", "ORDER BY bm25(words, 3, 1, 1) LIMIT ?3", text, file_type, limit)
        ]

    def search(self, text, file_type):
        """All the facets come from one pass."""
        columns = ", ".join(FACETS)
        return self.best(text, file_type), self._select(
            f"{columns}, count(*)", f"GROUP BY {columns}", text, file_type
        )

    def _select(self, columns, ending, text, file_type, *more):
        return self.connection.execute(
            f"""SELECT {columns} FROM words JOIN files ON id = words.rowid
            WHERE words MATCH ?1 AND (?2 IS NULL OR file_type = ?2) {ending}""",
            (" ".join(f'"{word}"' for word in words_of(text)), file_type, *more),
        ).fetchall()


def find_by_name(folder, word):
    subprocess.run(["find", folder, "-iname", f"*{word}*"], stdout=subprocess.DEVNULL, check=True)


@contextmanager
def filesystem_server(folder):
    """Gives a function that calls its search_files."""

    def send(**message):
        process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        process.stdin.flush()
        if "id" in message:
            assert not json.loads(process.stdout.readline())["result"].get("isError")

    def search(word):
        arguments = {"path": str(folder), "pattern": f"**/*{word}*"}
        send(id=2, method="tools/call", params={"name": "search_files", "arguments": arguments})

    assert shutil.which("node") and FILESYSTEM_SERVER.exists(), (
        "install Node, and run npm install in tests/node"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["node", FILESYSTEM_SERVER, folder], **pipes) as process:
        client = {"name": "benchmark", "version": "1"}
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        send(id=1, method="initialize", params=greeting)
        send(method="notifications/initialized")
        yield search
