"""The life of a quiz: versions are added, published and deleted, and their pictures follow."""

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.quiz import notices
from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.quizzes.content import MAX_PICTURE_BYTES, check_content, check_picture, picture_hashes
from pictrait.quiz.quizzes.served import ServedForm, ServedVersion, picture_name
from pictrait.quiz.quizzes.store import QuizStore
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.blobs import PUBLIC, delete_blobs, for_each_blob, make_durable
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.files.store import FileStore
from pictrait.runtime.names import checked_name


class Publisher:
    def __init__(self, quizzes: QuizStore, versions: VersionStore, attempts: AttemptStore, files: FileStore) -> None:
        self._quizzes = quizzes
        self._versions = versions
        self._attempts = attempts
        self._files = files

    def add_version(self, quiz: str, content: QuizContent, request_id: str) -> ServedVersion:
        checked_name(quiz, "quiz")
        check_content(content)
        pictures = [File(name=f"Picture {sha256}", sha256=sha256) for sha256 in picture_hashes(content)]
        self._files.secure(pictures)
        for_each_blob(
            self._files.blobs,
            lambda file: check_picture(file.name, self._files.read(file, MAX_PICTURE_BYTES)),
            pictures,
        )
        try:
            before = self._versions.corrected_content(self._versions.get(quiz, 0))
        except NotFoundError:
            before = QuizContent(title=notices.DEFAULT_TITLE, consent=notices.DEFAULT_CONSENT)
        content.title = content.title or before.title
        content.consent = notices.consent_for(content.consent or before.consent, bool(content.calibrated_study))
        earlier_words = {trait.name: trait for trait in before.traits}
        for trait in content.traits:
            for field in ("description", "low_pole", "high_pole"):
                if not getattr(trait, field) and trait.name in earlier_words:
                    setattr(trait, field, getattr(earlier_words[trait.name], field))
        return self._versions.add(quiz, content, request_id)

    def publish(self, version: ServedVersion, listed: bool | None, expected_live: int | None) -> None:
        blobs = self._files.blobs
        pictures = set() if version.content.rating_task else version.pictures
        for_each_blob(blobs, lambda sha256: blobs.copy(self._files.path(sha256), _public_path(sha256)), pictures)
        make_durable(blobs, map(_public_path, pictures))
        self._quizzes.make_live(version.quiz, version.number, listed, expected_live)

    def picture(self, form: ServedForm, sha256: str) -> bytes:
        if sha256 not in form.pictures:
            raise NotFoundError("This attempt has no such picture.")
        return self._files.read(File(sha256=sha256), MAX_PICTURE_BYTES)

    def delete(self, quiz: str, force: bool) -> None:
        pictures = set().union(*(version.pictures for version in self._versions.of_quiz(quiz)))
        self._quizzes.withdraw(quiz, force)
        # Its evaluations can no longer be analyzed, so they take nobody else's time.
        for version in self._versions.live():
            if version.content.evaluated_quiz == quiz:
                self._quizzes.make_live(version.quiz, None)
        self._attempts.erase_all(quiz)
        self._quizzes.delete(quiz)
        unused = pictures - self._versions.pictures_in_use()
        delete_blobs(self._files.blobs, map(_public_path, unused))
        self._files.delete(unused)


def _public_path(sha256: str) -> str:
    return f"{PUBLIC}/{picture_name(sha256)}"
