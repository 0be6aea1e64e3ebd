"""The settings that all services share, read from `PICTRAIT_*` environment variables."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import AfterValidator, Field, FilePath, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from pictrait.runtime import limits
from pictrait.runtime.errors import InvalidInputError

Port = Annotated[int, Field(ge=0, le=65535)]


def _folder(path: Path) -> Path:
    path = path.expanduser().resolve()
    for file in filter(os.path.isfile, (path, *path.parents)):
        raise ValueError(f"{file} is a file. Name a folder")
    return path


Folder = Annotated[Path, AfterValidator(_folder)]


def _long_enough(secret: SecretStr) -> SecretStr:
    if len(secret.get_secret_value()) < 24:
        raise ValueError("give a random secret of 24 characters or more")
    return secret


LongSecret = Annotated[SecretStr, AfterValidator(_long_enough)]


def _starting_with(*schemes: str) -> AfterValidator:
    def check(url: SecretStr) -> SecretStr:
        if not url.get_secret_value().startswith(schemes):
            raise ValueError(f"the URL must start with {schemes[0]}")
        return url

    return AfterValidator(check)


class EnvironmentSettings(BaseSettings):
    """The base for a service's own settings."""

    model_config = SettingsConfigDict(env_prefix="PICTRAIT_", env_nested_delimiter="__", env_ignore_empty=True)

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            problem = error.errors()[0]
            variable = "PICTRAIT_" + "__".join(map(str, problem["loc"])).upper()
            raise InvalidInputError(f"{variable}: {problem['msg'].removeprefix('Value error, ')}.") from None


class Settings(EnvironmentSettings):
    home: Folder = Field(
        default=platformdirs.user_data_path("pictrait"),
        description="The folder that holds the data and the first keys. Keep it on a local disk. On Linux the default "
        "is `~/.local/share/pictrait`.",
    )
    cache: Folder = Field(
        default=platformdirs.user_cache_path("pictrait"),
        description="The folder for converted models, which are made again if deleted. On Linux the default is "
        "`~/.cache/pictrait`.",
    )

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    ports: dict[str, Port] = Field(
        default={},
        description="A service's port, as in `PICTRAIT_PORTS__QUIZ=9000`. The defaults are 8000 for the gateway, 8051 "
        "for concepts, 8052 for the trainer, 8053 for quiz and 8054 for faces. If a default is taken, any "
        "free port is used.",
    )
    addresses: dict[str, str] = Field(
        default={},
        description="Where to reach a service, as in `PICTRAIT_ADDRESSES__QUIZ=host:8053`. By default it is found in "
        "the home. `dns:///name:port` or `ipv4:a:port,b:port` spreads calls over replicas. A respondent's "
        "call that loses its replica, or finds it silent for about 12 seconds, is repeated on another.",
    )
    advertised: dict[str, str] = Field(
        default={},
        description="The address that the gateway gives to `--server` clients, where the service's own is internal.",
    )
    triton_address: str | None = Field(
        default=None,
        description="Triton's gRPC address, in any form that a service's address can take. If unset, models run in "
        "the service's own process. The link to Triton is not encrypted.",
    )
    private_run: Path | None = Field(
        default=None,
        description="Do not set this. A command sets it for the services that it starts for itself alone, and they "
        "announce themselves in that folder.",
    )

    database_url: Annotated[SecretStr, _starting_with("postgresql://", "postgres://")] | None = Field(
        default=None,
        description="A `postgresql://` URL, in place of the SQLite files in the home. Each service keeps to a schema "
        "of its own. Connect directly, because a pooler in transaction mode breaks each session's "
        "`search_path` and the job queue's notifications. A replica keeps up to 2 connections (concepts), "
        "4 (quiz) or 10 (trainer, faces), and opens up to 8 more for each schema in a burst.",
    )
    blobs_url: Annotated[str, Field(pattern="^s3://")] | None = Field(
        default=None,
        description="`s3://bucket/prefix`, in place of the folder of files in the home. It is reached with the usual "
        "`AWS_*` variables. Give the bucket a lifecycle rule that deletes incomplete multipart uploads, "
        "which a killed service leaves.",
    )
    worker_timeout_seconds: PositiveFloat = Field(
        default=20,
        description="On PostgreSQL, every trainer or faces replica is a worker. If one is silent for this long, "
        "others take over its jobs.",
    )

    key: SecretStr | None = Field(
        default=None, description="The API key that commands send. By default they send the home's admin key."
    )
    admin_key: LongSecret | None = Field(
        default=None,
        description="A secret of 24 characters or more, in place of the home's `admin.key`. On PostgreSQL the quiz "
        "service needs it.",
    )
    service_key: LongSecret | None = Field(
        default=None,
        description="A secret of 24 characters or more with which services call each other, in place of the home's "
        "`service.key`. On PostgreSQL the quiz service and the trainer need it. A replaced one works for "
        "15 more minutes.",
    )
    tls_cert: FilePath | None = Field(
        default=None, description="The certificate file with which a gRPC service serves TLS."
    )
    tls_key: FilePath | None = Field(default=None, description="The file with that certificate's private key.")
    tls_ca: FilePath | None = Field(
        default=None, description="The file of authorities that gRPC clients trust. Setting it makes them use TLS."
    )
    tls: bool = Field(
        default=False,
        description="Makes gRPC clients use TLS, and trust the usual authorities unless `PICTRAIT_TLS_CA` names "
        "others.",
    )

    metrics_port: Port | None = Field(
        default=None,
        description="Each process serves `/metrics`, `/healthz` and `/readyz` on this port, in plain HTTP and with no "
        "key. Use it with one service in each container.",
    )
    log_format: Literal["text", "json"] = Field(
        default="text",
        description="`text`, or `json` for one object a line. A line's `request_id` is the caller's `X-Request-ID` or "
        "a new one, and is the same in every service. In a job it is the job's id.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info",
        description="`debug`, `info`, `warning` or `error`. At `debug` each call is logged. Logs go to standard "
        "error, and hold no key, photo or respondent's address.",
    )

    max_image_bytes: PositiveInt = Field(
        default=limits.MAX_IMAGE_BYTES, description="The largest photo. A gRPC message may be 16 MB larger than this."
    )
    max_image_pixels: PositiveInt = Field(
        default=limits.MAX_IMAGE_PIXELS,
        description="The most pixels in a photo. They are counted before any is decoded.",
    )
    max_table_bytes: PositiveInt = Field(
        default=limits.MAX_TABLE_BYTES,
        description="The largest table, also once a workbook or gzip file is unpacked. Any other upload, such as a "
        "zip, may be as large as a photo or a table.",
    )
    max_held_request_bytes: PositiveInt = Field(
        default=500_000_000,
        description="How much of the requests made with keys a service holds in memory. Visitors' tokens get as much "
        "again. Parsed copies make it about three times this. A request of up to 64 KiB is never refused.",
    )
    max_upload_streams: PositiveInt = Field(default=16, description="How many uploads may be open at once.")
    max_waiting_jobs: PositiveInt = Field(
        default=100,
        description="How many jobs may wait, in all replicas of the trainer or of faces. Each worker runs two at once.",
    )
    key_calls_per_second: PositiveFloat = Field(
        default=2000,
        description="The steady rate of calls from one key to one replica. Twice as many may come at once.",
    )

    @classmethod
    def load(cls) -> Self:
        # An empty secret would otherwise put a replica's data on its own disk, where it is lost with the pod.
        for variable in ("PICTRAIT_DATABASE_URL", "PICTRAIT_BLOBS_URL"):
            if os.environ.get(variable) == "":
                raise InvalidInputError(f"{variable} is empty. Give it a value, or unset it to use the home.")
        return super().load()

    @property
    def max_message_bytes(self) -> int:
        """Room past the image limit lets the service, not gRPC, refuse a photo that is a little too large."""
        return self.max_image_bytes + 16_000_000

    def folder(self, name: str) -> Path:
        """A folder in the home, made if need be. The home holds people's data, so only its owner may enter."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.home / name).mkdir(mode=0o700, exist_ok=True)
        return self.home / name
