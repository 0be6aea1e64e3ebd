"""The manual's pages, as a Markdown parser reads them."""

import re
import shlex
import subprocess
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text()

    @cached_property
    def _tokens(self):
        return MarkdownIt("commonmark").enable("table").parse(self.text)

    @cached_property
    def _inline(self):
        return [child for token in self._tokens for child in token.children or ()]

    def blocks(self, *languages):
        """The language and the code of each such block, in order."""
        return [(one.info, one.content) for one in self._tokens if one.type == "fence" and one.info in languages]

    def inline_code(self):
        return [token.content for token in self._inline if token.type == "code_inline"]

    def shell_commands(self):
        return [command for _, code in self.blocks("sh") for command in commands_in(code)]

    def links(self):
        return [token.attrs.get("href") or token.attrs["src"] for token in self._inline if token.type in _LINKS]

    def anchors(self):
        """As GitHub makes them."""
        titles = (title for opening, title in pairwise(self._tokens) if opening.type == "heading_open")
        plain = ("".join(part.content for part in title.children) for title in titles)
        return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in plain}


_LINKS = ("link_open", "image")
PAGES = [Page(path) for pattern in ("*.md", "docs/*.md", "services/*/README.md") for path in sorted(ROOT.glob(pattern))]
GENERATED = [Page(path) for path in sorted(ROOT.glob("docs/reference/*.md"))]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.path.relative_to(ROOT)))


def commands_in(code):
    """A command may run over several lines. The shell says where it ends."""
    command = ""
    for line in code.splitlines(keepends=True):
        command += line
        checked = subprocess.run(["bash", "-n"], input=command, text=True, capture_output=True)
        if not (line.endswith("\\\n") or checked.stderr):
            if not command.lstrip().startswith("#") and command.strip():
                yield command.strip()
            command = ""
    assert not command, f"the shell cannot read this: {command}"


def calls_of(program, command):
    """The arguments of each call of `program` in a shell command."""
    lexer = shlex.shlex(command.replace("\\\n", " "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    calls = [[]]
    for word in lexer:
        if not word.strip(lexer.punctuation_chars) and word:
            calls.append([])
        elif calls[-1] or not re.match(r"\w+=", word):
            calls[-1].append(word)
    return [call[1:] for call in calls if call and Path(call[0]).name == program]
