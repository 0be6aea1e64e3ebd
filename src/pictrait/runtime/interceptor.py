"""What happens around every call: its key is checked before it, and a domain error becomes its status after it."""

import inspect
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, nullcontext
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
from pictrait.runtime.threads import Threads

Context = grpc.aio.ServicerContext[Any, Any]

_THREADS_PER_METHOD = 4
_MAX_WAITING_CALLS = 1000
_KINDS = {False: "unary", True: "stream"}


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
            self._handlers[details.method] = self._wrapped(handler, details.method)
        return self._handlers[details.method]

    def _wrapped(self, handler: Any, method: str) -> Any:
        role, takes, gives = least_role(method), _KINDS[handler.request_streaming], _KINDS[handler.response_streaming]
        behavior = getattr(handler, f"{takes}_{gives}")
        is_async = inspect.iscoroutinefunction(behavior)
        # Each method has its own, so that slow calls of one kind keep no other kind waiting.
        threads = Threads(method, _THREADS_PER_METHOD, _MAX_WAITING_CALLS)
        # To gRPC a lone request is then a stream, which it leaves unread until the key is checked and there is room.
        is_deferred = role != "anyone" and takes == "unary"

        async def admit(given: Any, context: Context) -> AbstractAsyncContextManager[Any]:
            if role != "anyone":
                key = await self._guard.admit(bearer_secret(context.invocation_metadata()), role)
                if is_deferred:
                    return self._budget.receive(key, method, context, handler.request_deserializer)
            return nullcontext(given)

        async def respond(given: Any, context: Context) -> Any:
            with _answering(method, context) as failure:
                async with await admit(given, context) as request:
                    return await (behavior(request, context) if is_async else threads.run(behavior, request, context))
            return await context.abort(*failure[0])

        async def stream(given: Any, context: Context) -> AsyncIterator[Any]:
            with _answering(method, context) as failure:
                async with await admit(given, context) as request:
                    async for response in behavior(request, context):
                        yield response
            if failure:
                await context.abort(*failure[0])

        return getattr(grpc, f"{'stream' if is_deferred else takes}_{gives}_rpc_method_handler")(
            stream if inspect.isasyncgenfunction(behavior) else respond,
            None if is_deferred else handler.request_deserializer,
            handler.response_serializer,
        )


@contextmanager
def _answering(method: str, context: Context) -> Iterator[list[tuple[grpc.StatusCode, str]]]:
    """Traces, times and logs a call. An error does not leave the block: its status is put in the list."""
    failure: list[tuple[grpc.StatusCode, str]] = []
    code, start = grpc.StatusCode.CANCELLED, time.perf_counter()
    with serving(method, dict(context.invocation_metadata() or ())) as span:
        try:
            yield failure
            code = grpc.StatusCode.OK
        except grpc.aio.AbortError:
            raise
        except Exception as error:
            failure.append(status_of(error))
            code = failure[0][0]
            if code in (grpc.StatusCode.INTERNAL, grpc.StatusCode.UNAVAILABLE):
                log_failure("call failed", error, method=method)
        finally:
            seconds = time.perf_counter() - start
            GRPC_CALLS.record(method, code.name, seconds)
            log.debug("call", method=method, code=code.name, seconds=seconds)
            if span:
                span.set_attribute("rpc.grpc.status_code", code.value[0])
