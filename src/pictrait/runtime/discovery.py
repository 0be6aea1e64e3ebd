"""How processes on one home find each other: a running service holds a lock, and writes its address beside it."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from pictrait.runtime.errors import PreconditionError, UnavailableError
from pictrait.runtime.progress import Progress
from pictrait.runtime.settings import Settings

# Long enough for a server that was just killed to finish its graceful stop.
_CLAIM_WAIT_SECONDS = 8
PRIVATE_PREFIX = "private-"


@contextmanager
def claim(service: str, settings: Settings) -> Iterator[Callable[[int], None]]:
    """Be the home's one instance of `service`. Yields the function with which to announce its port."""
    folder = settings.private_run or settings.folder("run")
    address_file = folder / f"{service}.address"

    def announce(port: int) -> None:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        _write_whole(address_file, joined_address(host, port))

    def withdraw() -> None:
        address_file.unlink(missing_ok=True)
        address_file.with_suffix(".progress").unlink(missing_ok=True)

    with _sole(folder / f"{service}.lock", _CLAIM_WAIT_SECONDS, service, settings):
        withdraw()
        try:
            yield announce
        finally:
            withdraw()
            if settings.private_run:
                # A command that was killed cannot clear its folder away, so its last service does.
                address_file.with_suffix(".lock").unlink(missing_ok=True)
                with suppress(OSError):
                    folder.rmdir()


def start_progress(service: str, settings: Settings) -> Progress:
    """How a service that cannot answer calls yet tells the commands that wait for it what it is doing."""
    file = (settings.private_run or settings.folder("run")) / f"{service}.progress"
    return lambda done, doing: _write_whole(file, json.dumps([done, doing]))


def relay_start_progress(service: str, settings: Settings, progress: Progress) -> None:
    for folder in _run_folders(settings):
        with suppress(FileNotFoundError):
            progress(*json.loads((folder / f"{service}.progress").read_text()))
            return


def _write_whole(file: Path, text: str) -> None:
    draft = file.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(file)


def _run_folders(settings: Settings) -> list[Path]:
    return [folder for folder in (settings.private_run, settings.home / "run") if folder]


def supervise(service: str, settings: Settings) -> AbstractContextManager[object]:
    """Be the one server that starts and restarts the home's `service`."""
    return _sole(settings.folder("run") / f"{service}-supervisor.lock", 0, service, settings)


def _sole(lock: Path, wait_seconds: float, service: str, settings: Settings) -> AbstractContextManager[object]:
    try:
        return FileLock(lock).acquire(timeout=wait_seconds)
    except Timeout:
        raise PreconditionError(
            f"The {service} service is already running on {settings.home}. Stop it, or set another PICTRAIT_HOME."
        ) from None


def find(service: str, settings: Settings) -> str | None:
    """The address of `service`: the one in the settings, else that of a private instance, else the home's."""
    if service in settings.addresses:
        return settings.addresses[service]
    return _first_address(service, _run_folders(settings))


def locate(service: str, settings: Settings) -> str:
    """For one service to call another. A job may have come from any command, so each command's instances count too."""
    private_folders = (settings.home / "run").glob(f"{PRIVATE_PREFIX}*")
    if address := find(service, settings) or _first_address(service, private_folders):
        return address
    raise UnavailableError(f"The {service} service is not running. Start it with `pictrait serve {service}`.")


def _first_address(service: str, folders: Iterable[Path]) -> str | None:
    for folder in folders:
        if address := announced_address(service, folder):
            return address
    return None


def announced_address(service: str, folder: Path) -> str | None:
    try:
        address = (folder / f"{service}.address").read_text()
        # A killed service leaves its address behind, and its port may by now belong to a stranger.
        return address if _is_held(folder / f"{service}.lock") else None
    except FileNotFoundError:
        return None


def _is_held(lock: Path) -> bool:
    import fcntl  # A client on Windows has none, and never gets this far.

    with lock.open() as opened:
        try:
            # Shared, or of two commands that look at once, each would take the other for the service.
            fcntl.flock(opened, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def joined_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
