"""The pages in docs/reference/ say what the code says today, and leave nothing out."""

import re

from scripts.manual.reference import FOLDER, pages
from tests.docs.pages import ROOT, Page


def test_the_reference_is_current():
    stale = [path.name for path, text in pages().items() if path.read_text() != text]
    assert not stale, "run `make reference`"


def test_the_reference_has_every_rpc():
    protos = "".join(path.read_text() for path in ROOT.glob("proto/**/*.proto"))
    rpcs = {name.lower() for name in re.findall(r"rpc (\w+)\(", protos)}
    assert rpcs
    assert rpcs <= Page(FOLDER / "grpc-api.md").anchors()
