"""What to say when Pictrait was installed without the extra that some work needs."""

from importlib.util import find_spec

from pictrait.runtime.errors import PreconditionError


def not_installed(package: str | None) -> PreconditionError:
    return PreconditionError(
        f'This needs the package "{package}". Install Pictrait with its services, as in `pip install ".[serve]"`, '
        'or with torch too, as in `pip install ".[all]"`.'
    )


def require_torch(work: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise PreconditionError(
            f"{work} needs torch, which is not installed where the service runs. "
            'Run `make install` in the checkout, or `pip install ".[all]"`, and start the service again.'
        )
