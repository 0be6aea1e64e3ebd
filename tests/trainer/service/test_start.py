import subprocess
import sys


def test_the_service_starts_without_the_numerical_libraries():
    code = "import sys, pictrait.trainer.service; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pictrait.trainer.servicer" in loaded
    assert not {"scipy", "sklearn", "numba"} & set(loaded)
