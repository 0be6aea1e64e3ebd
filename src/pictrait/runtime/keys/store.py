"""The keys table."""

import os
import secrets
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.database.migrating import Migrations
from pictrait.runtime.errors import InvalidInputError, NotFoundError, PreconditionError
from pictrait.runtime.keys.credentials import HomeKey, configured_key, home_key_file, secret_hash
from pictrait.runtime.keys.roles import KEY_ROLES
from pictrait.runtime.names import checked_name
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.runtime.settings import Settings

MIGRATIONS = Migrations("keys", Path(__file__).with_name("migrations"))
METADATA = sa.MetaData()
_keys = sa.Table(
    "keys",
    METADATA,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("secret_hash", sa.String, nullable=False, unique=True),
    sa.Column("label", sa.String, nullable=False),
    sa.Column("role", sa.String, nullable=False),
    sa.Column("parent_id", sa.String, sa.ForeignKey("keys.id", ondelete="CASCADE"), index=True),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    sa.Column("expire_time", sa.BigInteger, index=True),
)
_KEY = sa.select(_keys.c.id, _keys.c.label, _keys.c.role, _keys.c.create_time, _keys.c.expire_time, _keys.c.parent_id)

_HOME_KEYS: dict[HomeKey, tuple[str, str]] = {
    "admin": ("The installation's first admin key", "admin"),
    "service": ("Calls between the services", "researcher"),
}
_DEFAULT_TOKEN_SECONDS = 15 * 60
_MAX_TOKEN_SECONDS = 24 * 60 * 60
_SESSION_SECONDS = 12 * 60 * 60
_HANDOVER_SECONDS = 15 * 60
_MAX_LABEL_LENGTH = 200


@dataclass(frozen=True)
class Key:
    """An API key, or a token or session that was made with the key `parent_id`."""

    id: str
    label: str
    role: str
    create_time: int
    expire_time: int | None
    parent_id: str | None = None

    @property
    def is_session(self) -> bool:
        return self.parent_id is not None and self.role in KEY_ROLES

    @property
    def caller_id(self) -> str:
        """A session acts as its key. Each token is a caller of its own."""
        return self.parent_id if self.parent_id and self.is_session else self.id


class KeyStore:
    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings, "keys", MIGRATIONS)
        self._settings = settings
        # Replicas that share a database may be at different stages of a rotation, so there only quiz replaces keys.
        self.install_home_keys(replace=not settings.database_url)

    def install_home_keys(self, *, replace: bool) -> None:
        for kind in _HOME_KEYS:
            # Nor do they share a home, so a key in one replica's file would be of no use to the others.
            if configured_key(self._settings, kind) or not self._settings.database_url:
                self._install(kind, replace)

    def find(self, secret: str) -> Key | None:
        with self.database.reading() as connection:
            row = connection.execute(_KEY.where(_keys.c.secret_hash == secret_hash(secret))).first()
        return Key(**row._mapping) if row else None

    def create(self, label: str, role: str) -> tuple[Key, str]:
        if role not in KEY_ROLES:
            raise InvalidInputError(f'"{role}" is not a role. Choose one of: {", ".join(KEY_ROLES)}.')
        if not 0 < len(label.strip()) <= _MAX_LABEL_LENGTH:
            raise InvalidInputError(f"Give the key a label of up to {_MAX_LABEL_LENGTH} characters: who will use it?")
        key, secret = Key(secrets.token_hex(6), label.strip(), role, clock.now(), None), _new_secret()
        with self.database.writing() as connection:
            _insert(connection, key, secret)
        return key, secret

    def mint_token(self, parent: Key, lifetime_seconds: int, model: str = "") -> tuple[Key, str]:
        """model: the only face model that the token can use, if any."""
        if not 0 <= lifetime_seconds <= _MAX_TOKEN_SECONDS:
            raise InvalidInputError(f"A token lives for 1 to {_MAX_TOKEN_SECONDS:,} seconds.")
        # The stored hash covers the whole secret, so its holder cannot change or remove the name.
        suffix = model and f".{checked_name(model, 'face model')}"
        return self._derive(parent, "visitor", lifetime_seconds or _DEFAULT_TOKEN_SECONDS, suffix)

    def start_session(self, key: Key) -> tuple[Key, str]:
        if key.is_session:
            raise PreconditionError("A session cannot start another. Sign in with an API key.")
        return self._derive(key, key.role, _SESSION_SECONDS)

    def end_session(self, session: Key) -> None:
        if not session.is_session:
            raise PreconditionError("This call carries an API key, not a session. To end a key, revoke it.")
        with self.database.writing() as connection:
            connection.execute(_keys.delete().where(_keys.c.id == session.id))

    def page(self, page: PageRequest) -> tuple[list[Key], str]:
        with self.database.reading() as connection:
            rows, token = read_page(connection, _KEY.where(_keys.c.parent_id.is_(None)), _keys.c.id, page)
        return [Key(**row._mapping) for row in rows], token

    def revoke(self, key_id: str) -> None:
        for kind in _HOME_KEYS:
            if key_id == f"home-{kind}":
                raise PreconditionError(
                    f"To replace this key, delete {kind}.key from the home or change PICTRAIT_{kind.upper()}_KEY, "
                    "and restart."
                )
        with self.database.writing() as connection:
            if not connection.execute(_keys.delete().where(_keys.c.id == key_id)).rowcount:
                raise NotFoundError(f'There is no key with the id "{key_id}".')

    def _derive(self, parent: Key, role: str, lifetime_seconds: int, suffix: str = "") -> tuple[Key, str]:
        now = clock.now()
        derived = Key(secrets.token_hex(12), parent.label, role, now, now + lifetime_seconds * clock.SECOND, parent.id)
        secret = _new_secret() + suffix
        with self.database.writing() as connection:
            connection.execute(_keys.delete().where(_keys.c.expire_time < now))
            if not connection.scalar(sa.select(_keys.c.id).where(_keys.c.id == parent.id)):
                raise NotFoundError("The key has been revoked.")
            _insert(connection, derived, secret)
        return derived, secret

    def _install(self, kind: HomeKey, replace: bool) -> None:
        key = Key(f"home-{kind}", *_HOME_KEYS[kind], clock.now(), None)
        with self.database.writing() as connection:
            if not replace and connection.scalar(sa.select(_keys.c.id).where(_keys.c.id == key.id)):
                return
            secret = configured_key(self._settings, kind) or _secret_in(home_key_file(self._settings, kind))
            has_secret = _keys.c.secret_hash == secret_hash(secret)
            if connection.scalar(sa.select(_keys.c.id).where(has_secret)) == key.id:
                return
            connection.execute(_keys.delete().where(has_secret))
            if kind == "service" and self._settings.database_url:
                connection.execute(_keys.delete().where(_keys.c.parent_id == key.id))
                # Workers that have not been restarted yet still send the old one.
                retired = {"id": secrets.token_hex(6), "expire_time": clock.now() + _HANDOVER_SECONDS * clock.SECOND}
                connection.execute(_keys.update().where(_keys.c.id == key.id).values(retired))
            connection.execute(_keys.delete().where(_keys.c.id == key.id))
            _insert(connection, key, secret)


def _secret_in(file: Path) -> str:
    """Writes a new one there if there is none."""
    secret = file.read_text().strip() if file.exists() else ""
    if not secret:
        secret = _new_secret()
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as opened:
            opened.write(secret + "\n")
    return secret


def _insert(connection: sa.Connection, key: Key, secret: str) -> None:
    connection.execute(_keys.insert().values(**vars(key), secret_hash=secret_hash(secret)))


def model_of_token(secret: str) -> str:
    """The only face model that a visitor's token can use, or "" if it can use any."""
    return secret.partition(".")[2]


def _new_secret() -> str:
    return "pk_" + secrets.token_urlsafe(32)
