"""Runs the demo: on the server that there is, or on one that it starts and keeps running."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from pictrait.api.keys.v1.keys_pb2 import MintTokenRequest
from pictrait.api.keys.v1.keys_pb2_grpc import KeysServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import Version
from pictrait.cli.commands.demo.quizzes import DECK_NAME, PEOPLE, SIGNAL, publish_deck, publish_simulated
from pictrait.cli.deployment import Deployment, reach
from pictrait.cli.options import Json, Port, Server, photo_folder
from pictrait.cli.output import print_json, remark, say, warn
from pictrait.cli.supervisor import supervising
from pictrait.cli.version_summary import show_version, version_record
from pictrait.runtime.channels import domain_errors
from pictrait.runtime.discovery import find
from pictrait.runtime.errors import PictraitError
from pictrait.runtime.settings import Settings

_TOKEN_SECONDS = 12 * 3600


def command(
    images: Annotated[Path | None, photo_folder("Your own photos. A few hundred or fewer are restyled.")] = None,
    port: Port = None,
    serve: Annotated[bool, typer.Option(help="Go on serving once the quiz is published.")] = True,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Publish the Big Five deck as `big-five`, and serve it.

    Then build `demo` and `demo-taste` from sample photos and simulated people, to show how a quiz is learned.
    """
    settings = Settings.load()
    if server or not serve or find("gateway", settings):
        with reach(server, "concepts", "trainer", "quiz") as deployment:
            has_deck = publish_deck(deployment)
            _summarize(_build(deployment, images), has_deck, deployment, as_json)
            _invite(deployment, as_json)
        return
    with supervising(port, quiet=True) as supervisor:
        with ExitStack() as cleanup, domain_errors():
            # Until this folder is gone /readyz says no, so a program that waits for it finds all three quizzes.
            supervisor.children.environment["PICTRAIT_UNREADY_WHILE"] = cleanup.enter_context(TemporaryDirectory())
            supervisor.start("trainer", "quiz", "gateway")
            deployment = Deployment(settings, cleanup, supervisor.children)
            has_deck = publish_deck(deployment)
            supervisor.wait_for("gateway")
            if not as_json:
                _invite(deployment, as_json)
            supervisor.start("concepts", "faces")
            try:
                with domain_errors():
                    versions = _build(deployment, images)
            except PictraitError as error:
                if as_json or images or not has_deck:
                    raise
                # Someone may be taking the deck by now, and it needs no model.
                warn(f"The simulated quizzes were not built. {error}")
            else:
                _summarize(versions, has_deck, deployment, as_json)
            _invite(deployment, as_json)
        supervisor.describe()
        supervisor.keep_running()


def _build(deployment: Deployment, images: Path | None) -> list[Version]:
    remark(
        f"Building two more quizzes on {PEOPLE:,} simulated people, with a strong link ({SIGNAL}) between their traits "
        "and taste."
    )
    return publish_simulated(deployment, images)


def _summarize(versions: list[Version], has_deck: bool, deployment: Deployment, as_json: bool) -> None:
    paper, taste = versions
    report = deployment.link(f"/v1/publishedQuizzes/{taste.quiz}/report.html")
    if as_json:
        deck = {"quiz": DECK_NAME, "url": deployment.link(f"/q/{DECK_NAME}")} if has_deck else None
        links = {"url": _home_page(deployment), "report_url": report}
        print_json({**version_record(paper), "taste": version_record(taste), "big_five": deck, **links})
    else:
        for version in versions:
            show_version(version)
            say()
    tell = remark if as_json else say
    tell(f"The report that compares the two methods: {report or f'pictrait quiz report {taste.quiz}'}")


def _invite(deployment: Deployment, as_json: bool) -> None:
    link = _home_page(deployment)
    tell = remark if as_json else say
    tell(f"Open {link}" if link else "To take the quizzes, run `pictrait serve`.")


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
