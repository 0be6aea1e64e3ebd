import time
from contextlib import closing
from unittest.mock import patch

from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.fieldwork.expiry import Expiry
from pictrait.quiz.fieldwork.store import FieldworkStore
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.quiz.schema import MIGRATIONS
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.settings import Settings


def expire_after(days, server, database_url=None):
    """Does the service's hourly chore on its database, as if so many days had passed."""
    settings = Settings(home=server.settings.home, database_url=database_url)
    later = int((time.time() + days * 86_400) * 1e6)
    with patch.object(clock, "now", lambda: later), closing(Database(settings, "quiz", MIGRATIONS)) as database:
        Expiry(FieldworkStore(database), AttemptStore(database, 1), VersionStore(database)).erase_expired()
