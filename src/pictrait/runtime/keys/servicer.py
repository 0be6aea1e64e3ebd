"""The Keys API."""

import asyncio

from google.protobuf.empty_pb2 import Empty

from pictrait.api.keys.v1 import keys_pb2 as pb
from pictrait.api.keys.v1 import keys_pb2_grpc
from pictrait.runtime.clock import timestamp
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.hosting import Context, Host
from pictrait.runtime.keys.credentials import bearer_secret
from pictrait.runtime.keys.store import Key


def host_keys(host: Host) -> None:
    settings = host.settings
    if settings.database_url and not (settings.admin_key and settings.service_key):
        raise PreconditionError(
            "On PostgreSQL, set PICTRAIT_ADMIN_KEY and PICTRAIT_SERVICE_KEY to long random secrets."
        )
    host.keys.install_home_keys(replace=True)
    host.add(keys_pb2_grpc.add_KeysServiceServicer_to_server, KeysServicer(host), pb.DESCRIPTOR)


class KeysServicer(keys_pb2_grpc.KeysServiceServicer):
    def __init__(self, host: Host) -> None:
        self._store = host.keys
        self._guard = host.guard

    def CreateKey(self, request: pb.CreateKeyRequest, context: Context) -> pb.Key:
        return _to_message(*self._store.create(request.label, request.role))

    def ListKeys(self, request: pb.ListKeysRequest, context: Context) -> pb.ListKeysResponse:
        keys, token = self._store.page(request)
        return pb.ListKeysResponse(keys=map(_to_message, keys), next_page_token=token)

    def RevokeKey(self, request: pb.RevokeKeyRequest, context: Context) -> Empty:
        self._store.revoke(request.id)
        return Empty()

    async def CheckKey(self, request: pb.CheckKeyRequest, context: Context) -> pb.Key:
        return _to_message(await self._caller(context))

    async def MintToken(self, request: pb.MintTokenRequest, context: Context) -> pb.Token:
        token, secret = await asyncio.to_thread(
            self._store.mint_token, await self._caller(context), request.lifetime_seconds, request.model
        )
        return pb.Token(secret=secret, expire_time=timestamp(token.expire_time))

    async def StartSession(self, request: pb.StartSessionRequest, context: Context) -> pb.Token:
        session, secret = await asyncio.to_thread(self._store.start_session, await self._caller(context))
        return pb.Token(secret=secret, expire_time=timestamp(session.expire_time))

    async def EndSession(self, request: pb.EndSessionRequest, context: Context) -> Empty:
        await asyncio.to_thread(self._store.end_session, await self._caller(context))
        return Empty()

    async def _caller(self, context: Context) -> Key:
        return await self._guard.identify(bearer_secret(context.invocation_metadata()))


def _to_message(key: Key, secret: str = "") -> pb.Key:
    return pb.Key(
        id=key.caller_id, label=key.label, role=key.role, create_time=timestamp(key.create_time), secret=secret
    )
