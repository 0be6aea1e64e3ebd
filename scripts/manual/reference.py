"""Writes docs/reference/. `make reference` runs it."""

from pathlib import Path

from scripts.manual import commands, grpc_api, settings

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
_SOURCES = {"commands.md": commands, "settings.md": settings, "grpc-api.md": grpc_api}
_WARNING = "<!-- Made from the code by `make reference`. Edit the code, not this page. -->"


def pages() -> dict[Path, str]:
    return {FOLDER / name: "\n\n".join([_WARNING, *source.blocks()]) + "\n" for name, source in _SOURCES.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
