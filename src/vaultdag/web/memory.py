"""What earlier runs learnt of addresses and hosts. It is a cache, so losing it costs only time."""

import os
import sqlite3
import time
from contextlib import suppress

from vaultdag import log
from vaultdag.findings.web_check import Status, Verdict
from vaultdag.sources.local_folders import make_private_folder

_DAY = 24 * 60 * 60
# A dead address is kept for a little under a day, so that each night's run tries it again.
_SECONDS_KEPT = {Status.ALIVE: 14 * _DAY, Status.DEAD: _DAY - 60 * 60}

_SET_UP = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS verdicts (url PRIMARY KEY, status, reason, expiry) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS pauses (host PRIMARY KEY, expiry) WITHOUT ROWID;
"""


class Memory:
    """The verdicts and the pauses in the file at `location`. With no location it keeps nothing.

    Each is saved as soon as it is known, so an interrupted run loses none. It must be closed.
    """

    def __init__(self, location: str | None) -> None:
        self._location = location
        self._database: sqlite3.Connection | None = None
        if location is None:
            return
        try:
            make_private_folder(os.path.dirname(location))
            self._database = sqlite3.connect(location, timeout=1, isolation_level=None)
            self._database.executescript(_SET_UP)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)
        self._run("DELETE FROM verdicts WHERE expiry < ?", time.time())
        self._run("DELETE FROM pauses WHERE expiry < ?", time.time())

    def recall(self, url: str) -> Verdict | None:
        """Return an address's verdict, if one is remembered."""
        for status, reason in self._run("SELECT status, reason FROM verdicts WHERE url = ?", url):
            return Verdict(Status(status), reason)
        return None

    def remember(self, url: str, verdict: Verdict) -> None:
        """Keep a verdict if it is that the address is alive or dead."""
        if verdict.status in _SECONDS_KEPT:
            expiry = time.time() + _SECONDS_KEPT[verdict.status]
            row = (url, verdict.status.value, verdict.reason, expiry)
            self._run("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?)", *row)

    def is_paused(self, host: str) -> bool:
        """Return whether a host has asked, in an earlier run, not to be fetched from yet."""
        return bool(self._run("SELECT 1 FROM pauses WHERE host = ?", host))

    def remember_pause(self, host: str, seconds: float) -> None:
        """Keep that a host has asked not to be fetched from for a while."""
        expiry = time.time() + min(seconds, _SECONDS_KEPT[Status.ALIVE])
        self._run("INSERT OR REPLACE INTO pauses VALUES (?, ?)", host, expiry)

    def close(self) -> None:
        """Close the file."""
        if self._database:
            self._database.close()
            self._database = None

    def _run(self, statement: str, *parameters: object) -> list[tuple[str, str]]:
        """Run a statement and return its rows, or none if the file cannot be used."""
        if self._database is None:
            return []
        try:
            return self._database.execute(statement, parameters).fetchall()
        except sqlite3.Error as error:
            self._give_up(error)
            return []

    def _give_up(self, error: Exception) -> None:
        """Go on without the file. Delete it if it is damaged, and not merely busy or read-only."""
        log.info("not using the remembered web addresses: %s", error)
        self.close()
        if self._location and type(error) is sqlite3.DatabaseError:
            with suppress(OSError):
                os.unlink(self._location)
