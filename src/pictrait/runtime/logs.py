"""One log format for every service, on standard error."""

import logging

import structlog
from grpc import StatusCode
from structlog.typing import EventDict, Processor

from pictrait.runtime.settings import Settings
from pictrait.runtime.statuses import status_of
from pictrait.runtime.telemetry.traces import request_id

log = structlog.get_logger()


def configure_logs(service: str, settings: Settings) -> None:
    def add_origin(_logger: object, _method: str, event: EventDict) -> EventDict:
        event["service"] = service
        if request_id.get():
            event["request_id"] = request_id.get()
        return event

    details: list[Processor] = [
        add_origin,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        # The richer formatters print local variables, which may hold keys or photos.
        structlog.processors.format_exc_info,
    ]
    as_text = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    render = structlog.processors.JSONRenderer() if settings.log_format == "json" else as_text
    structlog.configure(
        processors=[*details, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        # Through `logging`, which drops a line that it cannot write, as on a full disk, instead of raising.
        logger_factory=lambda: logging.getLogger("pictrait"),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(render, foreign_pre_chain=details))
    # gRPC logs a traceback if a caller hangs up on a stream just as a message is sent.
    handler.addFilter(lambda record: not str(record.msg).startswith("ExecuteBatchError raised"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("pictrait").setLevel(logging.DEBUG)
    logging.raiseExceptions = False


def log_failure(event: str, error: Exception, **details: object) -> None:
    """A bug gets its traceback. For anything else, such as an outage or a full disk, one line says enough."""
    if status_of(error)[0] is StatusCode.INTERNAL:
        log.error(event, exc_info=error, **details)
    else:
        log.warning(event, cause=str(error).partition("\n")[0], **details)
