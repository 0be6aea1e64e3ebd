"""One service as a process: `python -m pictrait.runtime.process SERVICE [--until-stdin-closes]`."""

import asyncio
import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from types import ModuleType

import uvloop

from pictrait.runtime.discovery import claim
from pictrait.runtime.disk import disk_trouble
from pictrait.runtime.errors import PictraitError
from pictrait.runtime.extras import not_installed
from pictrait.runtime.logs import configure_logs, log
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.metrics import serve_metrics, set_healthy
from pictrait.runtime.telemetry.traces import flush_traces, start_tracing

_MAX_STOP_SECONDS = 7


async def run(service: str, settings: Settings, stopping: asyncio.Event) -> None:
    with claim(service, settings) as announce:
        if settings.metrics_port and not settings.private_run:
            serve_metrics(settings.host, settings.metrics_port)
        if service == "gateway":
            await _module_of(service).serve(settings, announce, stopping)
        else:
            # Not at the top: the gateway has no database, and so no need to load this.
            from pictrait.runtime.hosting import Host

            host = Host(service, settings)
            announce(host.bind())
            await host.serve(_module_of(service).open_service, stopping)


def _module_of(service: str) -> ModuleType:
    try:
        return importlib.import_module(f"pictrait.{service}.service")
    except ModuleNotFoundError as missing:
        raise not_installed(missing.name) from missing


async def _run_until_told(service: str, settings: Settings, until_stdin_closes: bool) -> None:
    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()

    def stop() -> None:
        set_healthy(False)
        loop.call_soon_threadsafe(stopping.set)
        # A service that is still loading, or stuck, must not outlive whoever stopped it.
        threading.Timer(_MAX_STOP_SECONDS, os._exit, [1]).start()

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, stop)
    if until_stdin_closes:
        threading.Thread(target=_after_stdin_closes, args=[stop], daemon=True).start()
    try:
        await run(service, settings, stopping)
    except Exception as error:
        try:
            _explain(error, service, settings)
        finally:
            os._exit(1)
    flush_traces()
    # A job's thread would hold up a normal exit. The job is durable, and goes on at the next start.
    os._exit(0)


def _explain(error: Exception, service: str, settings: Settings) -> None:
    if isinstance(error, PictraitError):
        cause = str(error)
    elif trouble := disk_trouble(error):
        cause = f"{getattr(error, 'filename', None) or settings.home}: {trouble}"
    else:
        log.exception("the service failed")
        return
    if settings.log_format == "json":
        log.error("the service cannot run", cause=cause)
    else:
        print(f"{service}: {cause}", file=sys.stderr, flush=True)


def _after_stdin_closes(stop: Callable[[], None]) -> None:
    """The parent holds the other end of the pipe, so this also notices a parent that was killed."""
    os.read(sys.stdin.fileno(), 1)
    stop()


def main(service: str, *flags: str) -> None:
    # Read when numpy loads. Its idle threads would otherwise spin on the cores that a model needs next.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "10")
    try:
        settings = Settings.load()
    except PictraitError as error:
        sys.exit(f"{service}: {error}")
    if service in ("gateway", "quiz"):
        # Each waiting call holds dozens of objects. Walking them every 700 allocations is a tenth of an answer's cost.
        gc.set_threshold(20_000)
    configure_logs(service, settings)
    start_tracing(service)
    uvloop.run(_run_until_told(service, settings, "--until-stdin-closes" in flags))


if __name__ == "__main__":
    main(*sys.argv[1:])
