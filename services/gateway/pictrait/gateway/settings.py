"""The gateway's own settings."""

import ipaddress
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from pictrait.runtime.settings import EnvironmentSettings


def _networks(listed: str) -> str:
    """uvicorn takes any word, and a slip would put every respondent under the proxy's one limit."""
    for network in filter(None, map(str.strip, listed.split(","))):
        if network != "*":
            ipaddress.ip_network(network)
    return listed


class GatewaySettings(EnvironmentSettings):
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = Field(
        default="",
        description="The addresses or networks, separated by commas, that may name the client in `X-Forwarded-For`.",
    )
    unready_while: Path | None = Field(
        default=None,
        description="A path. While it exists the gateway serves, but `/readyz` answers 503. `pictrait demo` uses it "
        "until all its quizzes are built.",
    )
    starts_per_second: PositiveFloat = Field(
        default=50, description="The steady rate at which one address may start attempts."
    )
    starts_burst: PositiveInt = Field(default=2000, description="How many attempts one address may start at once.")
    max_silent_seconds: PositiveInt = Field(
        default=75,
        description="A connection that is idle, or stalls in a request, is closed after this long. The default "
        "outlasts a look at a question, and the usual minute for which a proxy keeps a connection.",
    )
    max_json_bytes: PositiveInt = Field(
        default=32_000_000, description="The largest JSON body from a caller with a key. It may hold 400,000 values."
    )
    max_held_bytes: PositiveInt = Field(
        default=150_000_000,
        description="How much of photos and large JSON bodies the gateway holds in memory. Parsed and forwarded "
        "copies make it about three times this.",
    )
    max_upload_bytes: PositiveInt = Field(default=10_000_000_000, description="The largest multipart body.")
