"""MkDocs hooks. The pages are written to be read in a checkout, and these make them work as a site too."""

import os
import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
# The pages that lie outside docs/, and their places in the site.
INCLUDED = {ROOT / "README.md": DOCS / "index.md", ROOT / "CHANGELOG.md": DOCS / "CHANGELOG.md"}

_RELATIVE_LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<path>[\w./-]+)(?P<anchor>#[^)]*)?\)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for source, place in INCLUDED.items():
        files.append(File.generated(config, place.name, abs_src_path=str(source)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    source = Path(page.file.abs_src_path or "").resolve()
    return _RELATIVE_LINK.sub(lambda link: _link_in_site(link, source), markdown)


def _link_in_site(link: re.Match[str], source: Path) -> str:
    target = (source.parent / link["path"]).resolve()
    if not target.exists():
        return link[0]  # MkDocs reports it if it is a link, and ignores it if it is code.
    target = INCLUDED.get(target, target)
    if not target.is_relative_to(DOCS):
        return link["text"]  # The site holds no source files.
    path = os.path.relpath(target, INCLUDED.get(source, source).parent)
    return f"[{link['text']}]({path}{link['anchor'] or ''})"
