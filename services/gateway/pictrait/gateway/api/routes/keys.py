"""Keys and tokens."""

from pictrait.api.keys.v1 import keys_pb2
from pictrait.gateway.api.directory import Directory
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.rpcs import api_of

keys = api_of("quiz", keys_pb2.DESCRIPTOR)

ROUTES = (
    Route("GET", "/v1/keys", keys("ListKeys")),
    Route("POST", "/v1/keys", keys("CreateKey")),
    Route("DELETE", "/v1/keys/{id}", keys("RevokeKey")),
    Route("GET", "/v1/keys:check", keys("CheckKey")),
    Route("POST", "/v1/tokens", keys("MintToken")),
    Route("POST", "/v1/sessions", keys("StartSession")),
    Route("DELETE", "/v1/sessions/current", keys("EndSession")),
    Directory("GET", "/v1/services", keys("CheckKey")),
)
