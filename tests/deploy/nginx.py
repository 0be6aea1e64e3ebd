"""A real nginx on loopback, set up as ingress-nginx would set it up from an Ingress's annotations."""

import socket
from contextlib import contextmanager

from tests.deploy.programs import background
from tests.server import eventually

_PREFIX = "nginx.ingress.kubernetes.io/"
# The directive that each annotation becomes. PROTOCOL is `proxy` for HTTP, and `grpc` for gRPC.
_DIRECTIVES = {
    "proxy-body-size": "client_max_body_size",
    "proxy-request-buffering": "proxy_request_buffering",
    "proxy-read-timeout": "PROTOCOL_read_timeout",
    "proxy-send-timeout": "PROTOCOL_send_timeout",
}


def annotations(**settings):
    return {_PREFIX + name.replace("_", "-"): value for name, value in settings.items()}


def server_block(port, backend, annotated):
    settings = {name.removeprefix(_PREFIX): value for name, value in annotated.items() if name.startswith(_PREFIX)}
    is_grpc = settings.pop("backend-protocol", "HTTP") == "GRPC"
    directives = "".join(f"{_DIRECTIVES[name]} {value};" for name, value in settings.items())
    if is_grpc:
        location = directives.replace("PROTOCOL", "grpc") + f"grpc_pass {backend};"
    else:
        location = directives.replace("PROTOCOL", "proxy") + f"proxy_http_version 1.1; proxy_pass http://{backend};"
    return f"server {{ listen 127.0.0.1:{port} {'http2' if is_grpc else ''}; location / {{ {location} }} }}"


@contextmanager
def proxying(folder, routes):
    """routes: for each port to listen on, its backend's address and its annotations."""
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    servers = "\n".join(server_block(port, *route) for port, route in routes.items())
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{servers} }}"
    )
    with background(folder, "nginx", "-e", "stderr", "-c", config):
        eventually(lambda: all(map(_is_listening, routes)))
        yield


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
