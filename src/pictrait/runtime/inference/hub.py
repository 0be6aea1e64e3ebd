"""A model's files from the Hugging Face hub. Where and how they are cached is left to the hub's client."""

import errno
import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import IO, Any

import numpy as np
from huggingface_hub import (
    HfApi,
    HfFileSystem,
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    snapshot_download,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils.tqdm import tqdm

from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.inference.network import ModelSpec, Tensors
from pictrait.runtime.progress import Progress

WEIGHTS_FILE = "model.safetensors"
_RANGE_BYTES = 16_000_000


def cached_files(spec: ModelSpec, patterns: Sequence[str]) -> Path | None:
    """The folder of an earlier download, by Pictrait or another program. Makes no network call."""
    with suppress(FileNotFoundError, HFValidationError):
        return Path(
            snapshot_download(spec.source, revision=spec.revision, allow_patterns=list(patterns), local_files_only=True)
        )
    return None


def download_files(spec: ModelSpec, patterns: Sequence[str], progress: Progress) -> Path:
    """Fetches every file anew, so it also mends a damaged copy.

    File by file, since `snapshot_download` has no time limit and would wait for ever on a silent hub.
    """
    cache = Path(constants.HF_HUB_CACHE)
    with _explaining_failure(spec, cache, "HF_HOME"):
        listed = HfApi().model_info(spec.source, revision=spec.revision, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        names = [file.rfilename for file in listed.siblings or [] if "/" not in file.rfilename]
        wanted = {name for name in names if any(fnmatch(name, pattern) for pattern in patterns)}
        # A folder with no config.json is not taken for a model, so that file comes last.
        sizes = {name: _size_of(spec, name) for name in [*sorted(wanted - {"config.json"}), "config.json"]}
        download = _Download(spec, sum(sizes.values()), cache, progress)
        for name, size in sizes.items():
            path = hf_hub_download(
                spec.source, name, revision=spec.revision, force_download=True, tqdm_class=download.next_bar(size)
            )
        return Path(path).parent


def cached_file(source: str, name: str) -> Path | None:
    """One file of an earlier download. Makes no network call."""
    path = try_to_load_from_cache(source, name)
    return Path(path) if isinstance(path, str) else None


def download_small_file(source: str, name: str, patience_seconds: float) -> Path:
    """For a file that the caller can do without, so a hub that does not answer in that time is not asked again."""
    try:
        get_hf_file_metadata(hf_hub_url(source, name), timeout=patience_seconds)  # Unlike a download, it never retries.
        return Path(hf_hub_download(source, name, force_download=True, etag_timeout=patience_seconds))
    except Exception as error:  # The client lets the errors of its HTTP library and of the disk through.
        raise UnavailableError(str(error).strip().partition("\n")[0]) from error


def download_tensors(spec: ModelSpec, prefix: str, cache: Path, progress: Progress) -> Tensors:
    """The fp32 tensors whose names start with `prefix`, by byte ranges. cache: where the caller will keep them."""
    with (
        _explaining_failure(spec, cache, "PICTRAIT_CACHE"),
        # A shared instance would remember that the hub once failed.
        HfFileSystem(skip_instance_cache=True).open(
            f"{spec.source}/{WEIGHTS_FILE}", revision=spec.revision, block_size=_RANGE_BYTES
        ) as file,
    ):
        header, data_start = _safetensors_header(file)
        spans = sorted((entry["data_offsets"], name) for name, entry in header.items() if name.startswith(prefix))
        download = _Download(spec, sum(end - start for (start, end), _ in spans), cache, progress)
        tensors, received = {}, 0
        for (start, end), name in spans:
            file.seek(data_start + start)
            tensors[name] = np.frombuffer(file.read(end - start), "<f4").reshape(header[name]["shape"])
            received += end - start
            download.report(received)
        return tensors


def _safetensors_header(file: IO[bytes]) -> tuple[dict[str, Any], int]:
    """The format is 8 bytes of length, a JSON header of that length, and the data that the header's offsets count."""
    length = int.from_bytes(file.read(8), "little")
    return json.loads(file.read(length)), 8 + length


def _size_of(spec: ModelSpec, name: str) -> int:
    """From the file's own headers, because mirrors of the hub leave sizes out of their listings."""
    url = hf_hub_url(spec.source, name, revision=spec.revision)
    return get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT).size or 0


class _Download:
    """Checks that there is room for a download, announces it and reports its progress."""

    def __init__(self, spec: ModelSpec, total_bytes: int, folder: Path, progress: Progress) -> None:
        self._total_bytes = total_bytes
        self._progress = progress
        self._size = f"{total_bytes / 1e6:,.0f} MB"
        self._doing = f"Downloading the {spec.name} model"
        self._received = self._earlier_files = 0
        folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(folder).free < total_bytes:
            raise OSError(errno.ENOSPC, f"{self._size} are needed")
        print(f"Downloading {spec.source} ({self._size}) into {folder}. This happens once.", file=sys.stderr)
        self.report(0)

    def report(self, received: int) -> None:
        self._received = min(max(self._received, received), self._total_bytes)
        share = self._received / max(self._total_bytes, 1)
        self._progress(share, f"{self._doing} ({self._received / 1e6:,.0f} of {self._size})")

    def next_bar(self, file_bytes: int) -> type[tqdm]:
        """The client's way to tell of progress is a bar class. With Xet it makes two, and the one ahead counts."""
        download, start = self, self._earlier_files
        self._earlier_files += file_bytes

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float = 1) -> None:
                self.n += n
                download.report(start + min(int(self.n), file_bytes))

        return Bar


@contextmanager
def _explaining_failure(spec: ModelSpec, folder: Path, folder_setting: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client lets the errors of its HTTP library and of the disk through.
        raise UnavailableError(_explained(error, spec, folder, folder_setting)) from error


def _explained(error: Exception, spec: ModelSpec, folder: Path, folder_setting: str) -> str:
    name, from_folder = f'"{spec.source}"', f"set {spec.setting} to a folder that holds the model's files"
    if isinstance(error, HFValidationError):
        return f"{name} is not a folder, nor the name of a model on the Hugging Face hub. Correct {spec.setting}."
    if isinstance(error, OfflineModeIsEnabled):
        return f"There is no whole copy of {name} in {folder}, and HF_HUB_OFFLINE is set. Unset it, or {from_folder}."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
        return (
            f"{name} cannot be saved in {folder} ({error.strerror}). "
            f"Free some space or set {folder_setting} to another folder, and run again."
        )
    cause = str(error.__cause__ or error).strip().partition("\n")[0]
    return (
        f"{name} could not be downloaded from {constants.ENDPOINT} ({cause}). "
        f"Check the name and the connection and run again, or {from_folder}."
    )
