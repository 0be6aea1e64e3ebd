"""A stand-in for the Hugging Face hub on loopback, which serves one folder under any name and can fail in set ways.

Like the real one, it keeps large files in Xet storage. It redirects to them with Xet's headers, serves them by byte
ranges, and answers the calls with which `hf_xet` puts them together.
"""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import hf_xet

COMMIT = "c" * 40
_CHUNK_BYTES = 64 * 1024
_XORB_BYTES = 512 * _CHUNK_BYTES


class Hub(ThreadingHTTPServer):
    """fault: a status code, "is silent", or what it does to the weights: "garbles", "cuts", "stalls".

    revisions: the folder at each commit, if `folder` is not the only one. sent: the bytes of weights that left.
    """

    def __init__(self, folder, revisions=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.revisions = {COMMIT: folder, **(revisions or {})}
        weights = [str(path) for folder in self.revisions.values() for path in folder.glob("*.safetensors")]
        self.xet_hashes = {path: file.hash for path, file in zip(weights, hf_xet.hash_files(weights), strict=True)}
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.sent, self.fault, self.claimed_size = [], 0, None, None
        self.holding, self.released = threading.Event(), threading.Event()

    def environment(self, scratch):
        """For a process that has neither downloads nor conversions, and knows only this hub."""
        return {
            "HF_ENDPOINT": self.address,
            "HF_HOME": str(scratch / "downloads"),
            "HF_HUB_CACHE": str(scratch / "downloads/hub"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "",
            "HF_HUB_ETAG_TIMEOUT": "10",
            "HF_HUB_DOWNLOAD_TIMEOUT": "10",
            "PICTRAIT_CACHE": str(scratch / "cache"),
            "no_proxy": "127.0.0.1,localhost",
        }

    def stored(self, xet_hash):
        return next(Path(path) for path, known in self.xet_hashes.items() if known == xet_hash)

    def hold(self):
        self.holding.set()
        self.released.wait()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.calls.append(path)
        if hub.fault == "is silent":
            return hub.hold()
        if isinstance(hub.fault, int):
            return self.send_error(hub.fault)
        for pattern, answer in (
            (r"/api/models/.*/xet-read-token/.*", self.token),
            (r"/api/models/.*/tree/(\w+)/?", self.tree),
            (r"/api/models/.*/revision/(\w+)", self.listing),
            (r"/.*/resolve/(\w+)/(.*)", self.resolve),
            (r"/bridge/(\w+)", self.bridge),
            (r"/v1/reconstructions/(\w+)", self.reconstruction),
            (r"/xorbs/(\w+)/(\d+)", self.xorb),
        ):
            if match := re.fullmatch(pattern, path):
                with suppress(ConnectionError):
                    answer(*match.groups())
                return None
        return self.send_error(404)

    do_HEAD = do_GET

    def files(self, revision):
        return {path.name: path for path in self.server.revisions[COMMIT if revision == "main" else revision].iterdir()}

    def listing(self, revision):
        self.reply_json(
            {"id": "any", "sha": COMMIT, "siblings": [{"rfilename": name} for name in self.files(revision)]}
        )

    def tree(self, revision):
        sizes = {name: path.stat().st_size for name, path in self.files(revision).items()}
        self.reply_json([{"type": "file", "oid": "0" * 40, "path": name, "size": size} for name, size in sizes.items()])

    def resolve(self, revision, name):
        hub, path = self.server, self.files(revision)[name]
        headers = {"X-Repo-Commit": COMMIT if revision == "main" else revision}
        if str(path) not in hub.xet_hashes:
            return self.reply(200, path.read_bytes(), headers | {"ETag": hashlib.sha1(path.read_bytes()).hexdigest()})
        if self.command == "HEAD":
            with path.open("rb") as file:
                headers["X-Linked-ETag"] = f'"{hashlib.file_digest(file, "sha256").hexdigest()}"'
        headers["X-Linked-Size"] = hub.claimed_size or path.stat().st_size
        headers["X-Xet-Hash"] = hub.xet_hashes[str(path)]
        headers["Link"] = f'<{hub.address}/api/models/any/one/xet-read-token/{revision}>; rel="xet-auth"'
        # Another host name, as on the real hub, so that the client does not follow it to read the headers.
        location = f"http://localhost:{hub.server_port}/bridge/{hub.xet_hashes[str(path)]}"
        return self.reply(302, b"", headers | {"Location": location})

    def bridge(self, xet_hash):
        """The file over plain HTTP, whole or a range of it."""
        with self.server.stored(xet_hash).open("rb") as file:
            size = file.seek(0, 2)
            start, end = self.wanted_range(size)
            file.seek(start)
            body = file.read(end - start)
        if self.server.fault == "garbles" and end == size:
            body = body[:-1] + b"!"
        ranged = {"Content-Range": f"bytes {start}-{end - 1}/{size}"} if "Range" in self.headers else {}
        self.reply_weights(206 if ranged else 200, body, ranged)

    def token(self):
        address, expiry = self.server.address, int(time.time()) + 3600
        headers = {"X-Xet-Cas-Url": address, "X-Xet-Access-Token": "any", "X-Xet-Token-Expiration": expiry}
        self.reply_json({"casUrl": address, "accessToken": "any", "exp": expiry}, headers)

    def reconstruction(self, xet_hash):
        """Which chunks of which blocks, called xorbs, make up the file."""
        size = self.server.stored(xet_hash).stat().st_size
        start, end = self.wanted_range(size)
        if start >= size:
            return self.send_error(416)
        terms, sources = [], {}
        for number in range(start // _XORB_BYTES, -(-end // _XORB_BYTES)):
            length = min(_XORB_BYTES, size - number * _XORB_BYTES)
            chunks = {"start": 0, "end": -(-length // _CHUNK_BYTES)}
            name = hashlib.sha256(f"{xet_hash} {number}".encode()).hexdigest()
            terms.append({"hash": name, "unpacked_length": length, "range": chunks})
            url = f"{self.server.address}/xorbs/{xet_hash}/{number}"
            stored_bytes = {"start": 0, "end": length + 8 * chunks["end"] - 1}
            sources[name] = [{"range": chunks, "url": url, "url_range": stored_bytes}]
        return self.reply_json({"offset_into_first_range": start % _XORB_BYTES, "terms": terms, "fetch_info": sources})

    def xorb(self, xet_hash, number):
        """Each chunk has a header: version 0, its stored length, no compression, and its length."""
        with self.server.stored(xet_hash).open("rb") as file:
            file.seek(int(number) * _XORB_BYTES)
            data = file.read(_XORB_BYTES)
        chunks = [data[start : start + _CHUNK_BYTES] for start in range(0, len(data), _CHUNK_BYTES)]
        self.reply_weights(206, b"".join(2 * (b"\0" + len(chunk).to_bytes(3, "little")) + chunk for chunk in chunks))

    def wanted_range(self, size):
        first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "bytes=0-")).groups()
        return int(first), min(int(last or size) + 1, size)

    def reply_weights(self, status, body, headers=None):
        hub = self.server
        if hub.fault not in ("cuts", "stalls"):
            hub.sent += len(body) * (self.command == "GET")
            return self.reply(status, body, headers)
        self.reply(status, b"", {**(headers or {}), "Content-Length": len(body)})
        return hub.hold() if hub.fault == "stalls" and self.command == "GET" else None

    def reply_json(self, value, headers=None):
        self.reply(200, json.dumps(value).encode(), {"Content-Type": "application/json", **(headers or {})})

    def reply(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def running_hub(folder, revisions=None):
    with Hub(folder, revisions) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        try:
            yield hub
        finally:
            hub.released.set()
            hub.shutdown()
