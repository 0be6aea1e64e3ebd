"""The gateway's own settings."""

import ipaddress
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, PositiveFloat, PositiveInt

from pictrait.runtime.settings import EnvironmentSettings


def _networks(listed: str) -> str:
    """uvicorn takes any word, and a slip would put every respondent under the proxy's one limit."""
    for network in filter(None, map(str.strip, listed.split(","))):
        if network != "*":
            ipaddress.ip_network(network)
    return listed


class GatewaySettings(EnvironmentSettings):
    # Addresses or networks, separated by commas. Only these may name the client in X-Forwarded-For.
    trusted_proxies: Annotated[str, AfterValidator(_networks)] = ""
    # The gateway serves, but /readyz says no, for as long as this path exists.
    unready_while: Path | None = None
    starts_per_second: PositiveFloat = 50
    starts_burst: PositiveInt = 2000
    # Longer than a respondent looks at a question, and than the usual minute for which a proxy keeps a connection.
    max_silent_seconds: PositiveInt = 75
    max_json_bytes: PositiveInt = 32_000_000
    max_held_bytes: PositiveInt = 150_000_000
    max_upload_bytes: PositiveInt = 10_000_000_000
