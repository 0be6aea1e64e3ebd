"""A version as one file: a tar archive of `quiz.json` and then `pictures/SHA256.webp`.

It is not compressed, since WebP already is, so it cannot expand. Its names are never used as paths.
"""

import hashlib
import json
import tarfile
from collections.abc import Iterator
from typing import Any

import obstore
from google.protobuf.json_format import MessageToDict, ParseDict, ParseError

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.quiz.quizzes.content import MAX_PICTURE_BYTES, check_content, check_picture, picture_hashes
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.files.store import FileStore, not_uploaded
from pictrait.runtime.limits import too_large

FORMAT_VERSION = 1
_MANIFEST = "quiz.json"
_MAX_MANIFEST_BYTES = 64_000_000


class VersionFiles:
    def __init__(self, files: FileStore) -> None:
        self._files = files

    def write(self, content: QuizContent) -> Iterator[bytes]:
        fields = MessageToDict(content, preserving_proto_field_name=True)
        yield _member(_MANIFEST, json.dumps({"format_version": FORMAT_VERSION, "content": fields}).encode())
        for sha256 in sorted(picture_hashes(content)):
            yield _member(_picture_path(sha256), self._files.read(File(sha256=sha256), MAX_PICTURE_BYTES))
        yield bytes(2 * tarfile.BLOCKSIZE)

    def read(self, file: File) -> QuizContent:
        """Checks an uploaded file, and stores its pictures. Those of a refused file are swept up as unused."""
        name = file.name or "The file"
        try:
            stream: Any = obstore.open_reader(self._files.blobs, self._files.path(file.sha256))
        except FileNotFoundError:
            raise not_uploaded(name) from None
        try:
            with tarfile.open(fileobj=stream, mode="r|", tarinfo=_PlainFile) as archive:
                return self._unpack(archive)
        except tarfile.TarError:
            raise InvalidInputError(f"{name} is not a whole Pictrait quiz file. Export the version again.") from None
        except InvalidInputError as error:
            raise type(error)(f"{name}: {error}") from None

    def _unpack(self, archive: tarfile.TarFile) -> QuizContent:
        first = archive.next()
        if first is None or first.name != _MANIFEST:
            raise tarfile.ReadError
        content = _parse(_bytes_of(archive, first, _MAX_MANIFEST_BYTES))
        check_content(content)
        wanted = {_picture_path(sha256): sha256 for sha256 in picture_hashes(content)}
        while member := archive.next():
            if member.name not in wanted:
                raise InvalidInputError(f"{member.name[:80]!r} is not one of the quiz's pictures. Export it again.")
            sha256, picture = wanted.pop(member.name), _bytes_of(archive, member, MAX_PICTURE_BYTES)
            if hashlib.sha256(picture).hexdigest() != sha256:
                raise InvalidInputError(f"{member.name} is damaged: it does not match its hash. Export it again.")
            check_picture(member.name, picture)
            self._files.put(sha256, picture)
        if wanted:
            raise InvalidInputError(f"{min(wanted)[:80]} is missing. Export the version again.")
        return content


class _PlainFile(tarfile.TarInfo):
    """Refuses links, sparse files and extended headers before tarfile acts on them.

    Despite its name, `_proc_member` is the method that tarfile's source tells subclasses to override.
    """

    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        if self.type != tarfile.REGTYPE or self.size < 0:
            raise tarfile.ReadError
        return super()._proc_member(archive)  # type: ignore[misc]


def _picture_path(sha256: str) -> str:
    return f"pictures/{sha256}.webp"


def _member(name: str, data: bytes) -> bytes:
    header = tarfile.TarInfo(name)
    header.size = len(data)
    return header.tobuf(tarfile.USTAR_FORMAT) + data + bytes(-len(data) % tarfile.BLOCKSIZE)


def _bytes_of(archive: tarfile.TarFile, member: tarfile.TarInfo, max_bytes: int) -> bytes:
    if member.size > max_bytes:
        raise too_large(member.name, max_bytes)
    opened = archive.extractfile(member)
    assert opened
    return opened.read()


def _parse(manifest: bytes) -> QuizContent:
    try:
        document = json.loads(manifest)
        format_version = document["format_version"]
        if format_version == FORMAT_VERSION:
            return ParseDict(document["content"], QuizContent())
    except (ValueError, TypeError, KeyError, RecursionError, ParseError) as error:
        raise InvalidInputError(f"{_MANIFEST} is damaged ({str(error)[:200]}). Export the version again.") from None
    raise InvalidInputError(
        f"it has format {str(format_version)[:20]}, and this server reads format {FORMAT_VERSION}. Upgrade Pictrait."
    )
