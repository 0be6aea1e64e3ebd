"""Pages of a list (AIP-158). A token holds the sort key of the last row sent, so rows added meanwhile shift nothing."""

import base64
from collections.abc import Sequence
from typing import Any, Protocol

import sqlalchemy as sa

from pictrait.runtime.database.connecting import Row, Select
from pictrait.runtime.errors import InvalidInputError

DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000


class PageRequest(Protocol):
    page_size: int
    page_token: str


def read_page(
    connection: sa.Connection, query: Select, key: sa.Column[Any], page: PageRequest, *, reverse: bool = False
) -> tuple[Sequence[Row], str]:
    """One page of `query`'s rows in the order of `key`, a unique column among them, and the next page's token."""
    if page.page_size < 0:
        raise InvalidInputError("page_size cannot be negative.")
    size = min(page.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
    if page.page_token:
        last = _last_key(page.page_token, key)
        query = query.where(key < last if reverse else key > last)
    rows = connection.execute(query.order_by(key.desc() if reverse else key).limit(size + 1)).all()
    if len(rows) <= size:
        return rows, ""
    last_key = rows[size - 1]._mapping[key]
    return rows[:size], base64.urlsafe_b64encode(f"{key.table.name}:{last_key}".encode()).decode()


def _last_key(token: str, key: sa.Column[Any]) -> Any:
    try:
        table, _, text = base64.urlsafe_b64decode(token).decode().partition(":")
        if table == key.table.name and text.isprintable():
            last = key.type.python_type(text)
            if not isinstance(last, int) or abs(last) < 2**63:
                return last
    except ValueError:
        pass
    raise InvalidInputError("page_token is not one that this list gave out. Leave it empty to start again.")
