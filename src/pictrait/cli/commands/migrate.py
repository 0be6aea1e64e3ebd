"""pictrait migrate"""

import pkgutil
from typing import Annotated

import typer

from pictrait.cli.options import chosen_or_all
from pictrait.cli.output import say
from pictrait.runtime.settings import Settings

# By name, since the command line must install and run without the services.
_TABLES = {
    "quiz": ("pictrait.quiz.schema",),
    "trainer": ("pictrait.trainer.studies.storage.schema", "pictrait.runtime.jobs.schema"),
    "faces": ("pictrait.faces.storage.schema", "pictrait.runtime.jobs.schema"),
    "concepts": (),
    "gateway": (),
}


def command(
    services: Annotated[
        list[str] | None, typer.Argument(metavar="SERVICE", help="Whose tables. By default all.")
    ] = None,
) -> None:
    """Bring the services' tables to this release's format. Each service also does so when it starts."""
    from pictrait.runtime.database.connecting import Database
    from pictrait.runtime.keys.store import KeyStore

    names = chosen_or_all(services, _TABLES, "service")
    settings = Settings.load()
    KeyStore(settings).database.close()
    for service in filter(_TABLES.get, names):
        Database(
            settings, service, *(pkgutil.resolve_name(f"{module}:MIGRATIONS") for module in _TABLES[service])
        ).close()
        say(f"The {service} tables are current.")
