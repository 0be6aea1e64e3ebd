"""Finds a named server's gRPC services, by asking its gateway."""

import json
import ssl
import urllib.error
import urllib.request
from http.client import HTTPException
from urllib.parse import urlsplit

from pydantic import SecretStr

from pictrait.runtime.channels import CALL_SECONDS
from pictrait.runtime.discovery import find, joined_address
from pictrait.runtime.errors import InvalidInputError, UnauthenticatedError, UnavailableError
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.services import GRPC_SERVICES
from pictrait.runtime.settings import Settings

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def settings_for(server: str, settings: Settings) -> Settings:
    """`settings` with that server's addresses, and the key to use there."""
    url = urlsplit(server if "://" in server else f"http://{server}")
    if url.scheme not in ("http", "https") or not url.hostname:
        raise InvalidInputError(f'--server takes an address such as http://127.0.0.1:8000, not "{server}".')
    # The home's admin key goes to the home's own server alone.
    is_the_homes = url.netloc.replace("localhost", "127.0.0.1") == find("gateway", settings)
    key = settings.key or (SecretStr(home_key(settings, "admin")) if is_the_homes else None)
    if key is None:
        raise UnauthenticatedError(f"{server} needs an API key. Put one in the variable PICTRAIT_KEY.")
    announced = _ask_gateway(f"{url.scheme}://{url.netloc}", key, settings)
    addresses = {"gateway": url.netloc}
    for service in GRPC_SERVICES:
        if service in announced:
            address = urlsplit(f"//{announced[service]}")
            host = url.hostname if address.hostname in _LOOPBACK else address.hostname
            addresses[service] = joined_address(host or "", address.port or 0)
    # An empty folder to look in, so that a service which that server lacks is never taken from this home.
    return settings.model_copy(
        update={
            "addresses": addresses,
            "key": key,
            "tls": settings.tls or url.scheme == "https",
            "home": settings.home / "remote",
        }
    )


def _ask_gateway(gateway: str, key: SecretStr, settings: Settings) -> dict[str, str]:
    request = urllib.request.Request(f"{gateway}/v1/services")
    request.add_unredirected_header("Authorization", f"Bearer {key.get_secret_value()}")
    trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=settings.tls_ca))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
    try:
        with opener.open(request, timeout=CALL_SECONDS) as answer:
            return dict(json.load(answer)["services"])
    except urllib.error.HTTPError as refusal:
        if refusal.code == 401:
            raise UnauthenticatedError(f"{gateway} does not know the key in PICTRAIT_KEY.") from None
        raise UnavailableError(
            f"{gateway} answered {refusal.code} {refusal.reason}. Is it a Pictrait server?"
        ) from None
    except HTTPException:
        raise UnavailableError(f"{gateway} does not speak HTTP. Give the gateway's address, not a gRPC port.") from None
    except (OSError, ValueError, KeyError) as error:
        cause = getattr(error, "reason", error)
        raise UnavailableError(f"Cannot reach a Pictrait server at {gateway} ({cause}).") from None
