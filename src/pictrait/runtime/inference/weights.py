"""Finding a model's files, on the hub or in a user's folder, and checking that they are whole."""

import hashlib
import json
import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.inference.network import ModelSpec

if TYPE_CHECKING:
    import torch

_PATTERNS = ["config.json", "*.safetensors", "*.safetensors.index.json"]


@dataclass(frozen=True)
class Weights:
    folder: Path
    digest: str


def model_files(folder: Path, extra_files: Sequence[str]) -> list[Path]:
    return sorted(path for pattern in (*_PATTERNS, *extra_files) for path in folder.glob(pattern))


def find_weights(spec: ModelSpec) -> Weights:
    """The checked files of a folder or a hub name. The hub is called only if no whole copy is on disk."""
    if Path(spec.source).is_dir():
        return _checked(Path(spec.source), spec.extra_files)
    from pictrait.runtime.inference import hub  # Its client is slow to import.

    patterns = (*_PATTERNS, *spec.extra_files)
    if folder := hub.on_disk(spec, patterns):
        with suppress(InvalidInputError):
            return _checked(folder, spec.extra_files)
    try:
        return _checked(hub.download(spec, patterns), spec.extra_files)
    except InvalidInputError as error:
        raise UnavailableError(
            f'The download of "{spec.source}" is broken: {error} Running again downloads it anew.'
        ) from error


def build_module(spec: ModelSpec, weights: Weights) -> "torch.nn.Module":
    module: torch.nn.Module = pkgutil.resolve_name(spec.build)(weights.folder)
    return module.eval().requires_grad_(False)


def _checked(folder: Path, extra_files: Sequence[str]) -> Weights:
    from safetensors import SafetensorError, safe_open

    files = model_files(folder, extra_files)
    needed = ["config.json", *extra_files]
    if any(folder / name not in files for name in needed) or not any(path.suffix == ".safetensors" for path in files):
        raise InvalidInputError(f"{folder} needs a {', a '.join(needed)} and weights in a .safetensors file.")
    digest = hashlib.sha256()
    for path in files:
        try:
            if path.suffix == ".json":
                json.loads(path.read_bytes())
            else:
                safe_open(path, "np")
            with path.open("rb") as file:
                checksum = hashlib.file_digest(file, "sha256").hexdigest()
        except (OSError, ValueError, SafetensorError) as error:
            raise InvalidInputError(f"{path} cannot be read ({error}).") from error
        digest.update(checksum.encode())
    return Weights(folder, digest.hexdigest()[:16])
