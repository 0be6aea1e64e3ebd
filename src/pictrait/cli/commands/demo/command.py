"""Runs the demo: on the server that there is, or on one that it starts and keeps running."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.keys.v1.keys_pb2 import MintTokenRequest
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.cli.commands.demo.quizzes import PEOPLE, SIGNAL, publish_demo
from pictrait.cli.deployment import Deployment, reach
from pictrait.cli.options import Json, Port, Server, photo_folder
from pictrait.cli.output import print_json, remark, say
from pictrait.cli.supervisor import supervising
from pictrait.cli.version_summary import show_version, version_record
from pictrait.runtime.channels import domain_errors
from pictrait.runtime.discovery import find
from pictrait.runtime.services import SERVICES
from pictrait.runtime.settings import Settings

_BUILDERS = ("concepts", "trainer", "quiz")
_TOKEN_SECONDS = 12 * 3600


def command(
    images: Annotated[Path | None, photo_folder("Your own photos. A few hundred or fewer are restyled.")] = None,
    port: Port = None,
    serve: Annotated[bool, typer.Option(help="Go on serving once the quiz is published.")] = True,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Build the Big Five quizzes `demo` and `demo-taste` from sample photos and simulated people, and serve them."""
    remark(f"The demo's {PEOPLE:,} people are simulated, with a strong link ({SIGNAL}) between their traits and taste.")
    settings = Settings.load()
    if server or not serve or find("gateway", settings):
        with reach(server, *_BUILDERS) as deployment:
            _announce(publish_demo(deployment, images), deployment, as_json)
        return
    with supervising(port, quiet=True) as supervisor:
        supervisor.start(*_BUILDERS)
        with ExitStack() as cleanup, domain_errors():
            deployment = Deployment(settings, cleanup, supervisor.children)
            versions = publish_demo(deployment, images)
            # Last, so that whoever finds the gateway ready also finds the quiz.
            supervisor.start(*(service for service in SERVICES if service not in _BUILDERS))
            supervisor.wait_for("gateway")
            _announce(versions, deployment, as_json)
        supervisor.describe()
        supervisor.keep_running()


def _announce(versions: list[Version], deployment: Deployment, as_json: bool) -> None:
    paper, taste = versions
    link, report = _home_page(deployment), deployment.link(f"/v1/publishedQuizzes/{taste.quiz}/report.html")
    if as_json:
        print_json({**version_record(paper), "taste": version_record(taste), "url": link, "report_url": report})
    else:
        for version in versions:
            show_version(version)
            say()
    tell = remark if as_json else say
    tell(f"Open {link}" if link else "To take the quizzes, run `pictrait serve`.")
    tell(f"The report that compares the two methods: {report or f'pictrait quiz report {taste.quiz}'}")


def _home_page(deployment: Deployment) -> str | None:
    """With a token that lets the faces page predict. A browser sends a link's fragment to no server.

    The link gets passed around, so it opens none of the models that were trained in this home.
    """
    link = deployment.link("/")
    if link is None:
        return None
    keys = deployment.connect("quiz").stub(KeysServiceStub)
    token = keys.MintToken(MintTokenRequest(lifetime_seconds=_TOKEN_SECONDS, model="starter"))
    return f"{link}#token={token.secret}"
