"""Converted models on disk. A child process makes each one once, so that the memory of converting goes with it."""

import hashlib
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter

from pictrait.runtime.errors import PictraitError, UnavailableError
from pictrait.runtime.inference.network import ModelSpec
from pictrait.runtime.inference.weights import Weights, find_weights, model_files, saving_in
from pictrait.runtime.progress import Progress, no_progress

_FORMAT = 2


@dataclass(frozen=True)
class _Conversion:
    spec: ModelSpec
    weights: Weights
    weight_bits: int | None
    path: Path


def converted(spec: ModelSpec, cache: Path, weight_bits: int | None, progress: Progress = no_progress) -> Path:
    """The ONNX file for this spec, in fp32 if `weight_bits` is None. Its metadata has the digest of the `weights`."""
    path = path_of(spec, cache, weight_bits)
    if path.exists():
        return path
    try:
        with saving_in(cache), FileLock(path.with_suffix(".lock")):
            if not path.exists():
                weights = find_weights(spec, cache, progress)
                progress(1, f"Preparing the {spec.name} model")
                _convert_in_child(_Conversion(spec, weights, weight_bits, path))
    except PictraitError as error:
        raise UnavailableError(f"The {spec.name} model could not be prepared. {error}") from error
    return path


def path_of(spec: ModelSpec, cache: Path, weight_bits: int | None) -> Path:
    """Changes with anything that changes the graph. Finding it reads neither the weights nor the network."""
    source: object = (spec.source, spec.revision)
    if (folder := Path(spec.source)).is_dir():
        files = model_files(folder.resolve(), spec.extra_files)
        source = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    key = hashlib.sha256(repr((_FORMAT, source, spec.build, spec.recipe, weight_bits)).encode()).hexdigest()[:16]
    return cache / f"{spec.name}-{key}.onnx"


def _convert_in_child(conversion: _Conversion) -> None:
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, TypeAdapter(_Conversion).dump_json(conversion)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Ctrl-C reaches the parent alone, and the converter then ends with it, without a traceback.
        start_new_session=True,
    ) as child:
        assert child.stdout
        complaint = child.stdout.read().strip()
        status = child.wait()
    if status:
        raise UnavailableError(
            complaint or f"Its converter ended with status {status}, and may lack memory. Run again."
        )


def _convert(conversion: _Conversion) -> None:
    from pictrait.runtime.inference.graphs import onnx_model

    model = onnx_model(conversion.spec, conversion.weights, conversion.weight_bits)
    model.metadata_props.add(key="weights", value=conversion.weights.digest)
    partial = conversion.path.with_suffix(".partial")
    with saving_in(partial.parent):
        try:
            with partial.open("wb") as file:
                file.write(model.SerializeToString())
                file.flush()
                os.fsync(file.fileno())
            partial.replace(conversion.path)
        finally:
            partial.unlink(missing_ok=True)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # Returns when the parent's end of the pipe closes.
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        _convert(TypeAdapter(_Conversion).validate_json(sys.argv[1]))
    except PictraitError as error:
        print(error)
        sys.exit(1)
