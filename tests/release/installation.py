"""A running Pictrait, reached only by its command and over HTTP, so that one piece of code drives any release."""

import zlib
from contextlib import contextmanager

import httpx

from tests.e2e.command import Command
from tests.server import eventually

# These open nothing but the archived installations. On SQLite the home has key files of its own.
POSTGRES_KEYS = {
    "PICTRAIT_ADMIN_KEY": "admin-key-of-the-release-tests",
    "PICTRAIT_SERVICE_KEY": "service-key-of-the-release-tests",
}


class Installation:
    def __init__(self, command, process, http):
        self.command = command
        self.process = process
        self.http = http

    def request(self, method, path, body=None, token=None):
        """With the admin key, unless a token is given."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        response = self.http.request(method, path, json=body, headers=headers)
        assert response.is_success, f"{method} {path}: {response.text}"
        return response

    def get(self, path, token=None):
        return self.request("GET", path, token=token).json()

    def post(self, path, **body):
        return self.request("POST", path, body).json()

    def wait_for_job(self, job_id):
        while not (job := self.get(f"/v1/jobs/{job_id}:wait"))["done"]:
            pass
        return job

    def start_attempt(self, quiz, **fields):
        return self.post(f"/v1/quizzes/{quiz}/attempts", consent=True, **fields)

    def answer(self, attempt, person, until=None):
        """Answers as that simulated person always does, to the end or until that many questions are answered."""
        token = attempt["token"]
        while "question" in attempt and attempt["answered"] != until:
            question = attempt["question"]
            body = {"options": _choose(question, person), "milliseconds": 2000 + 100 * attempt["answered"]}
            path = f"/v1/attempts/{attempt['id']}/answers/{question['id']}"
            attempt = self.request("PUT", path, body, token).json()
        return attempt


def _choose(question, person):
    """By a hash of each option's id, since every attempt shows the options in an order of its own."""
    appeal = {one["id"]: zlib.crc32(f"{person} {question['id']} {one['id']}".encode()) for one in question["options"]}
    ranked = sorted(appeal, key=lambda option: appeal[option] % 1009)
    return ranked[:2] if question["format"] == "like-any" else ranked[:1]


@contextmanager
def serving(home, executable, database_url=None):
    """Runs `pictrait serve` on a home, with its tables in PostgreSQL if a URL is given."""
    variables = {"PICTRAIT_DATABASE_URL": database_url, **POSTGRES_KEYS} if database_url else {}
    any_ports = {f"PICTRAIT_PORTS__{service}": "0" for service in ("CONCEPTS", "TRAINER", "QUIZ", "FACES")}
    command = Command(home, executable, PICTRAIT_LOG_LEVEL="warning", **any_ports, **variables)
    with command.serving("serve") as (process, url), httpx.Client(base_url=url, timeout=300) as http:
        eventually(lambda: set(http.get("/readyz").json()["services"].values()) == {"SERVING"}, seconds=600)
        key = variables.get("PICTRAIT_ADMIN_KEY") or (home / "admin.key").read_text().strip()
        http.headers["Authorization"] = f"Bearer {key}"
        yield Installation(command, process, http)


@contextmanager
def reopened(folder, executable, postgres=None):
    """Serves an archived installation: its `home`, and its `database.sql` if a PostgreSQL server is given."""
    database_url = postgres and postgres.new_database()
    if postgres:
        postgres.restore(folder / "database.sql", database_url)
    with serving(folder / "home", executable, database_url) as installation:
        yield installation
