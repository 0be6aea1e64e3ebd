"""Which workers are alive. DBOS leaves a dead worker's jobs alone until it is told that the worker is dead."""

import secrets
import time

import sqlalchemy as sa

from pictrait.runtime.database.connecting import Database
from pictrait.runtime.jobs.schema import workers

_BEATS_PER_TIMEOUT = 5


class Heartbeat:
    """Each worker counts up in its own row, and times the others' counts by its own clock, so clocks need not agree."""

    def __init__(self, database: Database, timeout_seconds: float) -> None:
        self.worker = secrets.token_hex(8)
        self._database = database
        self._timeout = timeout_seconds
        self._last_beat = -timeout_seconds
        self._unchanged_since: dict[tuple[str, int], float] = {}

    def beat(self) -> list[str]:
        """Returns the workers that have fallen silent. Cheap to call often."""
        now = time.monotonic()
        if now - self._last_beat < self._timeout / _BEATS_PER_TIMEOUT:
            return []
        with self._database.writing(alone=False) as connection:
            counted = workers.update().where(workers.c.id == self.worker).values(beats=workers.c.beats + 1)
            if not connection.execute(counted).rowcount:
                connection.execute(workers.insert().values(id=self.worker, beats=0))
            counts = [(row.id, row.beats) for row in connection.execute(sa.select(workers))]
        # If this worker could not write for a while, the database was probably away, and nor could the others.
        earlier = self._unchanged_since if now - self._last_beat < self._timeout / 2 else {}
        self._unchanged_since = {count: earlier.get(count, now) for count in counts}
        self._last_beat = now
        return [worker for (worker, _), since in self._unchanged_since.items() if now - since > self._timeout]

    def forget(self, dead: list[str]) -> None:
        with self._database.writing(alone=False) as connection:
            connection.execute(workers.delete().where(workers.c.id.in_(dead)))
