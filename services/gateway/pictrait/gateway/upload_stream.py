"""A call that streams its requests, made with gRPC's blocking API.

When a service refuses such a call while a request is being written, grpc.aio reports INTERNAL in place of the
service's status (https://github.com/grpc/grpc/issues/36066). The blocking API reports the real one.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import grpc
from google.protobuf.message import Message

from pictrait.runtime.channels import Connection


async def send_stream(
    connection: Connection, path: str, requests: AsyncIterator[Message], seconds: float
) -> list[bytes]:
    """Send all requests, close the connection, and return the serialized replies.

    A refusal is raised as grpc.aio would raise it. An error raised by `requests` cancels the call and is raised here.
    """
    loop = asyncio.get_running_loop()
    sending_errors: list[Exception] = []

    async def next_request() -> Message | None:
        try:
            return await anext(requests, None)
        except Exception as error:
            sending_errors.append(error)
            # Before the stream ends, so that the service cannot take part of an upload for the whole.
            call.cancel()
            return None

    def serialized_requests() -> Iterator[bytes]:
        """gRPC reads this in a thread of its own."""
        while (request := asyncio.run_coroutine_threadsafe(next_request(), loop).result()) is not None:
            yield request.SerializeToString()

    def read_replies() -> list[bytes]:
        with closing(connection):
            return list(call)

    method: Any = connection.stub(lambda channel: channel.stream_stream(path))
    call = method(serialized_requests(), timeout=seconds)
    # An upload can last an hour, so it must not take one of the loop's few shared threads.
    reader = ThreadPoolExecutor(1, "upload")
    try:
        return await loop.run_in_executor(reader, read_replies)
    except grpc.RpcError as failure:
        if sending_errors:
            raise sending_errors[0] from None
        raise grpc.aio.AioRpcError(
            failure.code(), grpc.aio.Metadata(), grpc.aio.Metadata(), failure.details()
        ) from None
    finally:
        call.cancel()
        reader.shutdown(wait=False)
