"""The SQLite file of a sweep's results. docs/formats.md has the format."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from kyanite.analysis.explore.entries import Texts

ROLE = "a sweep's results"
APPLICATION_ID = int.from_bytes(b"KYSW")
VERSION = 1
_PATIENCE_SECONDS = 60  # while another sweep writes to the same file
_MOST_PROBES = 4096  # for the far side of a damaged page

_CREATE = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
    "CREATE TABLE IF NOT EXISTS points (key TEXT PRIMARY KEY, rows TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS details (key TEXT PRIMARY KEY, lookup TEXT NOT NULL, "
    "details TEXT NOT NULL, checksum TEXT NOT NULL)",
    "CREATE INDEX IF NOT EXISTS by_lookup ON details (lookup)",
)


def is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Database:
    """Opening it changes nothing. Every method may raise `sqlite3.Error`."""

    def __init__(self, path: Path, *, create: bool) -> None:
        address = f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        self._connection = sqlite3.connect(address, _PATIENCE_SECONDS, uri=True)
        self._connection.text_factory = lambda text: text.decode(errors="replace")
        try:
            self._tables = self._checked_tables()
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def _checked_tables(self) -> set[str]:
        with self._connection as connection:
            connection.execute("BEGIN")
            application, version = connection.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if application != APPLICATION_ID and (application or version or tables):
            raise sqlite3.DatabaseError("it is another program's database")
        if application and version != VERSION:
            raise sqlite3.DatabaseError(f"its format is {version}, and this Kyanite's {VERSION}")
        return tables

    def find(self, lookup: str) -> list[Texts]:
        """The point as it was measured with each state of its files."""
        if "details" not in self._tables:
            return []
        query = "SELECT * FROM points JOIN details USING (key) WHERE lookup = ?"
        found = map(Texts._make, self._connection.execute(query, (lookup,)))
        return [each for each in found if each.lookup == lookup and each.details]

    def add(self, texts: Texts) -> None:
        with self._connection as connection:
            connection.execute("BEGIN IMMEDIATE")
            if "details" not in self._tables:
                for statement in _CREATE:
                    connection.execute(statement)
            connection.execute("REPLACE INTO points VALUES (?, ?)", texts[:2])
            connection.execute("REPLACE INTO details VALUES (?, ?, ?, ?)", (texts.key, *texts[2:]))
        self._tables.add("details")

    def everything(self) -> Iterator[Texts | None]:
        """Each point from the oldest, and None wherever damage hides some."""
        details = {each[0]: each[1:] for each in self._scan("details") if each}
        for each in self._scan("points"):
            yield Texts(*each[:2], *details.get(each[0], ())[:3]) if each else None

    def _scan(self, table: str) -> Iterator[tuple[str, ...] | None]:
        # One row at a time, as a cursor reads ahead and would lose the last before the damage.
        query = f"SELECT rowid, * FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
        last, probes = 0, 0
        while table in self._tables and probes < _MOST_PROBES:
            try:
                found = self._connection.execute(query, (last + 1,)).fetchone()
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                yield None
                last, probes = last + 1 + probes // 64, probes + 1
                continue
            if found is None:
                return
            last, probes = max(found[0], last + 1), 0
            yield found[1:]
