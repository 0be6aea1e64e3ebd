"""What happens around every call: its key is checked before it, and a domain error becomes its status after it."""

import inspect
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import grpc

from pictrait.runtime.keys.credentials import bearer_secret
from pictrait.runtime.keys.guard import Guard
from pictrait.runtime.keys.roles import least_role
from pictrait.runtime.logs import log, log_failure
from pictrait.runtime.request_budget import RequestBudget
from pictrait.runtime.statuses import status_of
from pictrait.runtime.telemetry.metrics import GRPC_CALLS
from pictrait.runtime.telemetry.traces import serving
from pictrait.runtime.thread_pool import Threads

Context = grpc.aio.ServicerContext[Any, Any]

_THREADS_PER_METHOD = 4
_MAX_WAITING_CALLS = 1000


class Interceptor(grpc.aio.ServerInterceptor):
    """A servicer's unary method may be a plain function: it then runs in a thread, off the event loop."""

    def __init__(self, guard: Guard, budget: RequestBudget) -> None:
        self._guard = guard
        self._budget = budget
        self._handlers: dict[str, Any] = {}

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], details: grpc.HandlerCallDetails
    ) -> Any:
        if details.method not in self._handlers:
            handler = await continuation(details)
            if handler is None:
                return None
            guarded = _GuardedMethod(details.method, handler, self._guard, self._budget)
            self._handlers[details.method] = guarded.as_handler()
        return self._handlers[details.method]


class _GuardedMethod:
    """One method of a servicer, behind its checks."""

    def __init__(self, method: str, handler: Any, guard: Guard, budget: RequestBudget) -> None:
        self._method = method
        self._handler = handler
        self._guard = guard
        self._budget = budget
        self._role = least_role(method)
        self._behavior = getattr(handler, _kind(handler.request_streaming, handler.response_streaming))
        self._is_async = inspect.iscoroutinefunction(self._behavior)
        # Each method has its own, so that slow calls of one kind keep no other kind waiting.
        self._threads = Threads(method, _THREADS_PER_METHOD, _MAX_WAITING_CALLS)
        # gRPC is told that such a request is a stream, so it is left unread until the key is checked and there is room.
        self._is_read_late = self._role != "anyone" and not handler.request_streaming

    def as_handler(self) -> Any:
        kind = _kind(self._handler.request_streaming or self._is_read_late, self._handler.response_streaming)
        return getattr(grpc, f"{kind}_rpc_method_handler")(
            self._stream if inspect.isasyncgenfunction(self._behavior) else self._respond,
            None if self._is_read_late else self._handler.request_deserializer,
            self._handler.response_serializer,
        )

    async def _respond(self, given: Any, context: Context) -> Any:
        with _observed(self._method, context) as outcome:
            async with await self._admit(given, context) as request:
                if self._is_async:
                    return await self._behavior(request, context)
                return await self._threads.run(self._behavior, request, context)
        return await context.abort(outcome.code, outcome.message)

    async def _stream(self, given: Any, context: Context) -> AsyncIterator[Any]:
        with _observed(self._method, context) as outcome:
            async with await self._admit(given, context) as request:
                async for response in self._behavior(request, context):
                    yield response
        if outcome.code is not grpc.StatusCode.OK:
            await context.abort(outcome.code, outcome.message)

    async def _admit(self, given: Any, context: Context) -> AbstractAsyncContextManager[Any]:
        """Check the caller's key. The result yields the request."""
        if self._role != "anyone":
            key = await self._guard.admit(bearer_secret(context.invocation_metadata()), self._role)
            if self._is_read_late:
                return self._budget.receive(key, self._method, context, self._handler.request_deserializer)
        return nullcontext(given)


def _kind(takes_stream: bool, gives_stream: bool) -> str:
    """gRPC's name for a kind of method, such as "unary_stream"."""
    return "_".join("stream" if is_stream else "unary" for is_stream in (takes_stream, gives_stream))


@dataclass
class _Outcome:
    # A call that neither ends nor fails was cancelled.
    code: grpc.StatusCode = grpc.StatusCode.CANCELLED
    message: str = ""


@contextmanager
def _observed(method: str, context: Context) -> Iterator[_Outcome]:
    """Traces, times and logs a call. An error does not leave the block: its status is put in the outcome."""
    outcome = _Outcome()
    start = time.perf_counter()
    with serving(method, dict(context.invocation_metadata() or ())) as span:
        try:
            yield outcome
            outcome.code = grpc.StatusCode.OK
        except grpc.aio.AbortError:
            raise
        except Exception as error:
            outcome.code, outcome.message = status_of(error)
            if outcome.code in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNAVAILABLE):
                log_failure("call failed", error, method=method)
        finally:
            seconds = time.perf_counter() - start
            GRPC_CALLS.record(method, outcome.code.name, seconds)
            log.debug("call", method=method, code=outcome.code.name, seconds=seconds)
            if span:
                span.set_attribute("rpc.grpc.status_code", outcome.code.value[0])
