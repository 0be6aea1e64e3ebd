"""What a command prints: results to standard output, and everything else to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC
from functools import cache
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from rich.console import Console

from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.progress import Progress

Item = TypeVar("Item", bound=Message)

# Names come from users' files, and must not be able to steer a terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_out, _err = (Console(stderr=stderr, markup=False, emoji=False, highlight=False) for stderr in (False, True))


def say(text: str = "") -> None:
    with _writing_output():
        _out.print(_plain(text), soft_wrap=True)


def remark(text: str) -> None:
    _err.print(_plain(text), soft_wrap=True)


def warn(text: str) -> None:
    _err.print(_plain(f"Warning: {text}"), style="yellow", soft_wrap=True)


def complain(text: str) -> None:
    _err.print(_plain(f"Error: {text}"), style="red", soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for title in header:
        table.add_column(_plain(title), overflow="fold")
    for row in rows:
        table.add_row(*(_plain(str(cell)) for cell in row))
    # A pipe has no width to fit.
    console = _out if _out.is_terminal else Console(markup=False, emoji=False, highlight=False, width=10_000)
    with _writing_output():
        console.print(table)


def show_list(
    items: Iterable[Item], as_json: bool, header: Sequence[str], rows: Callable[[Item], Iterable[Sequence[object]]]
) -> None:
    """A line of JSON for each item, or a table of each item's rows."""
    if as_json:
        for item in items:
            print_json(item)
    else:
        show_table(header, [row for item in items for row in rows(item)])


def show_result(value: Any, as_json: bool, sentence: str) -> None:
    if as_json:
        print_json(value)
    else:
        say(sentence)


def print_json(value: Any) -> None:
    with _writing_output():
        print(json.dumps(as_dict(value) if isinstance(value, Message) else value), flush=True)


def print_bytes(chunks: Iterable[bytes]) -> None:
    with _writing_output():
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()


def as_dict(message: Message) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def significant(value: float, digits: int = 7) -> float:
    """By default, without the digits that a 32-bit number does not have."""
    return float(f"{value:.{digits}g}")


def local_time(time: Timestamp) -> str:
    return f"{time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, from the first report on; elsewhere a line for each stage."""
    if not _err.is_terminal:
        yield _stage_lines()
        return
    with ExitStack() as cleanup:
        bar = cache(lambda: cleanup.enter_context(_terminal_bar()))
        yield lambda done, doing: bar()(done, doing)


@contextmanager
def _terminal_bar() -> Iterator[Progress]:
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn
    from rich.progress import Progress as ProgressBar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with ProgressBar(*columns, console=_err, transient=True, redirect_stdout=_out.is_terminal) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda done, doing: bar.update(task, completed=done, description=_plain(doing))


def _stage_lines() -> Progress:
    stages = set()

    def progress(_done: float, doing: str) -> None:
        stage = doing.partition(" (")[0]
        if stage and stage not in stages:
            stages.add(stage)
            remark(f"{stage}...")

    return progress


@contextmanager
def _writing_output() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # As after `| head`, which needs no message.
    except OSError as error:
        raise UnavailableError(f"Cannot write the output: {error.strerror}.") from None


def _plain(text: str) -> str:
    return _CONTROL_CHARACTERS.sub("\ufffd", text)
