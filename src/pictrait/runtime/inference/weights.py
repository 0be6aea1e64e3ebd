"""Finding a model's weights, on the hub or in a user's folder, and checking that they are whole."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.inference.network import ModelSpec, Part, Tensors
from pictrait.runtime.progress import Progress, no_progress

_PATTERNS = ["config.json", "*.safetensors", "*.safetensors.index.json"]


@dataclass(frozen=True)
class Weights:
    """digest: of the published files, also where `folder` holds only a part of them. Stored models name it."""

    folder: Path
    digest: str


def model_files(folder: Path, extra_files: Sequence[str]) -> list[Path]:
    return sorted(path for pattern in (*_PATTERNS, *extra_files) for path in folder.glob(pattern))


def find_weights(spec: ModelSpec, cache: Path, progress: Progress = no_progress) -> Weights:
    """The checked weights of a folder or a hub name. The hub is called only if no whole copy is on disk."""
    if Path(spec.source).is_dir():
        return _checked(Path(spec.source), spec)
    from pictrait.runtime.inference import hub  # Its client is slow to import.

    patterns = (*_PATTERNS, *spec.extra_files)
    if folder := hub.cached_files(spec, patterns):
        with suppress(InvalidInputError):
            return _checked(folder, spec)
    try:
        if spec.pinned and spec.pinned.part:
            return Weights(_folder_with(spec.pinned.part, spec, cache, progress), spec.pinned.digest)
        return _checked(hub.download_files(spec, patterns, progress), spec)
    except InvalidInputError as error:
        raise UnavailableError(
            f'The download of "{spec.source}" is broken: {error} Running again downloads it anew.'
        ) from error


def read_tensors(folder: Path, prefix: str = "") -> Tensors:
    """The tensors whose names start with `prefix`, in fp32."""
    import ml_dtypes  # noqa: F401 - It teaches NumPy bfloat16, in which some weights are published.
    from safetensors import safe_open

    tensors: Tensors = {}
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "np") as file:
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118
            tensors |= {name: file.get_tensor(name).astype(np.float32, copy=False) for name in names}
    return tensors


def checksum_of(tensors: Tensors) -> str:
    checksum = hashlib.sha256()
    for name in sorted(tensors):
        checksum.update(f"{name} {tensors[name].shape}".encode())
        checksum.update(tensors[name].data)
    return checksum.hexdigest()


@contextmanager
def saving_in(cache: Path) -> Iterator[None]:
    """Explains a failure of the disk."""
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"It cannot be saved in {cache} ({error.strerror or error}). "
            "Free some space or set PICTRAIT_CACHE to another folder, and run again."
        ) from error


def _folder_with(part: Part, spec: ModelSpec, cache: Path, progress: Progress) -> Path:
    from filelock import FileLock
    from safetensors import SafetensorError
    from safetensors.numpy import save

    from pictrait.runtime.inference import hub

    folder = cache / f"{spec.name}-{part.checksum[:16]}"
    with saving_in(cache), FileLock(folder.with_suffix(".lock")):
        with suppress(SafetensorError):
            if checksum_of(read_tensors(folder)) == part.checksum:
                return folder
        tensors = hub.download_tensors(spec, part.prefix, cache, progress)
        if checksum_of(tensors) != part.checksum:
            raise InvalidInputError("Its tensors do not match their checksum.")
        folder.mkdir(exist_ok=True)
        (folder / hub.WEIGHTS_FILE).write_bytes(save(tensors))
    return folder


def _checked(folder: Path, spec: ModelSpec) -> Weights:
    from safetensors import SafetensorError, safe_open

    files = model_files(folder, spec.extra_files)
    needed = ["config.json", *spec.extra_files]
    if any(folder / name not in files for name in needed) or not any(path.suffix == ".safetensors" for path in files):
        raise InvalidInputError(f"{folder} needs a {', a '.join(needed)} and weights in a .safetensors file.")
    checksums = hashlib.sha256()
    for path in files:
        try:
            if path.suffix == ".json":
                json.loads(path.read_bytes())
            else:
                safe_open(path, "np")
            with path.open("rb") as file:
                checksums.update(hashlib.file_digest(file, "sha256").hexdigest().encode())
        except (OSError, ValueError, SafetensorError) as error:
            raise InvalidInputError(f"{path} cannot be read ({error}).") from error
    digest = checksums.hexdigest()[:16]
    if spec.pinned and digest != spec.pinned.digest:
        raise InvalidInputError(f"The files in {folder} do not match their checksum.")
    return Weights(folder, digest)
