"""docs/papers.md leads to code that exists."""

import ast
import re

from tests.docs.pages import ROOT, Page


def top_level_names(path):
    body = ast.parse(path.read_text()).body
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assigned = {ast.unparse(target) for node in body if isinstance(node, ast.Assign) for target in node.targets}
    return defined | assigned


def named_code():
    """Each file and name. A path starts from the folder that the page named last, unless it is under src/."""
    folder = ROOT
    for code in Page(ROOT / "docs" / "papers.md").inline_code():
        if re.fullmatch(r"services/\S+/", code):
            folder = ROOT / code
        elif ".py" in code:
            path, _, name = code.partition(":")
            yield (ROOT if path.startswith("src/") else folder) / path, name


def test_every_step_names_a_file_and_something_defined_in_it():
    steps = list(named_code())
    assert steps
    assert [path for path, _ in steps if not path.is_file()] == []
    assert [(path, name) for path, name in steps if name and name not in top_level_names(path)] == []
