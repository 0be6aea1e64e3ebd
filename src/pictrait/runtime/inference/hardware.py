"""What this machine offers, found without importing torch."""

import ctypes
import platform
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from pictrait.runtime.logs import log


def safe_weight_bits() -> int:
    """Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which can saturate. 7-bit weights cannot."""
    if platform.machine().lower() in ("aarch64", "arm64"):
        return 8
    with suppress(OSError):
        if {"avx_vnni", "avx512_vnni"} & set(Path("/proc/cpuinfo").read_text().split()):
            return 8
    return 7


def has_gpu() -> bool:
    """Whether torch can use a CUDA device. The driver is asked first, so a machine without one never loads torch."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    if driver.cuInit(0) != 0:
        return False
    if not find_spec("torch"):
        log.info('this machine has a GPU, which goes unused; `pip install ".[torch]"` puts it to work')
        return False
    import torch

    try:
        # A card can be available and yet too old for this build's kernels, so one is tried.
        return torch.cuda.is_available() and bool(torch.ones(1, device="cuda").sum())
    except RuntimeError:
        return False
