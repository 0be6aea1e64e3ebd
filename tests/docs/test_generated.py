"""The pages in docs/reference/ say what the code says today, and leave nothing out."""

import re

from scripts.manual.reference import FOLDER, pages
from scripts.manual.settings import SECTIONS
from tests.docs.pages import ROOT, Page


def test_the_reference_is_current():
    stale = [path.name for path, text in pages().items() if path.read_text() != text]
    assert not stale, "run `make reference`"


def test_the_reference_has_every_rpc():
    protos = "".join(path.read_text() for path in ROOT.glob("proto/**/*.proto"))
    rpcs = {name.lower() for name in re.findall(r"rpc (\w+)\(", protos)}
    assert rpcs
    assert rpcs <= Page(FOLDER / "grpc-api.md").anchors()


def test_every_setting_is_described():
    sources = [*ROOT.glob("src/**/*.py"), *ROOT.glob("services/**/*.py")]
    defined = {name for path in sources for name in re.findall(r"(?m)^class (\w+)\(\w+Settings\)", path.read_text())}
    assert defined - {"EnvironmentSettings"} == {settings.__name__ for settings in SECTIONS.values()}
    for settings in SECTIONS.values():
        assert [name for name, field in settings.model_fields.items() if not field.description] == []
