"""Removing every copy of deleted rows from a SQLite file and its write-ahead log.

`secure_delete` overwrites a row, but not the stale copies that SQLite left in unused space when it moved the row
between pages. Only VACUUM, which rewrites the file, removes those.
"""

import sqlite3
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

# Writers wait while the file is rewritten, and any respondent can ask for an erasure, so rewriting has a rate limit.
_BYTES_PER_SECOND = 2_000_000
_BURST_SECONDS = 50
_RETRY_SECONDS = 5
_LOCK_WAIT_SECONDS = 20


class Compactor:
    """Compacts at once if it can, and otherwise later. A file beside the database marks the debt across restarts."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._marker = database.with_suffix(".uncompacted")
        self._lock = threading.Lock()
        self._is_rewritten = False
        self._not_before = time.monotonic() - _BURST_SECONDS
        self._timer: threading.Timer | None = None

    def request(self) -> None:
        with self._lock:
            self._is_rewritten = False
            with suppress(OSError):  # A full disk must not hide that the deletion has succeeded.
                self._marker.touch()
            self._compact_or_put_off()

    def resume(self) -> None:
        """Takes up what a process that was killed had put off."""
        if self._marker.exists():
            self.request()

    def close(self) -> None:
        """Does what was put off, whatever the rate limit."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
                self._compact()

    def _compact_or_put_off(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        wait = 0 if self._is_rewritten else self._not_before - time.monotonic()
        if wait > 0 or not self._compact():
            self._timer = threading.Timer(wait if wait > 0 else _RETRY_SECONDS, self._try_again)
            self._timer.daemon = True
            self._timer.start()

    def _try_again(self) -> None:
        with self._lock:
            if self._timer:
                self._compact_or_put_off()

    def _compact(self) -> bool:
        self._is_rewritten = self._is_rewritten or self._rewrite()
        is_done = empty_log(self._database) and self._is_rewritten
        if is_done:
            self._marker.unlink(missing_ok=True)
        return is_done

    def _rewrite(self) -> bool:
        """Fails on a disk with no room for a copy."""
        cost_seconds = self._database.stat().st_size / _BYTES_PER_SECOND
        self._not_before = max(self._not_before, time.monotonic() - _BURST_SECONDS) + cost_seconds
        return _execute(self._database, "VACUUM", _LOCK_WAIT_SECONDS) is not None


def empty_log(database: Path) -> bool:
    """Writers wait while this waits for readers, so it gives up behind a long one, and on a full disk."""
    rows = _execute(database, "PRAGMA wal_checkpoint(TRUNCATE)", wait_seconds=0.05)
    return rows is not None and not rows[0][0]


def _execute(database: Path, statement: str, wait_seconds: float) -> list[tuple[int, ...]] | None:
    """None if SQLite could not do it now."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(database, timeout=wait_seconds)) as connection:
        connection.execute("PRAGMA synchronous=FULL")
        return connection.execute(statement).fetchall()
    return None
