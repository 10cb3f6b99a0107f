"""Serves one archive: over S3 to its project's pods, and its catalog to the operator.

It is the only holder of the volume or of the bucket's credentials, which reach beyond that one archive.
"""

import contextlib
import json
import re
import signal
import sys
import threading
import time
from pathlib import Path

from catalog import read_catalog
from json_handler import JsonHandler, Server
from pgbackrest import SETTINGS, PgBackRestError
from s3_gateway import authorize
from s3_protocol import Request, Response, S3Error, texts_in, xml_response

CATALOG_SECONDS = 600

settings = json.loads((SETTINGS / "server.json").read_text())
root = settings["root"]
if "bucket" in settings:
    from bucket_store import BucketStore

    store = BucketStore(settings["bucket"], settings.get("proxies", {}))
else:
    from folder_store import FolderStore

    store = FolderStore(Path(settings["folder"]), root)


class CatalogCache:
    """Reading the catalog lists every segment. One more moves no window, so only other changes outdate it."""

    def __init__(self) -> None:
        self.reading = threading.Lock()
        self.content: dict = {}
        self.expiry = 0.0
        self.last_segment = -1

    def note_change(self, key: str) -> None:
        found = re.search(r"/[\dA-F]{8}([\dA-F]{8})([\dA-F]{8})-[\da-f]{40}", key)
        number = int(found[1], 16) * 256 + int(found[2], 16) if found else None
        is_next = number is not None and 0 <= number - self.last_segment <= 1
        if number is not None:
            self.last_segment = number
        if not is_next and not key.startswith(f"{root}/files/"):
            self.expiry = 0.0

    def get(self, is_fresh: bool) -> dict:
        with self.reading:
            if is_fresh or time.monotonic() > self.expiry:
                # Set first, so that a change during the reading outdates its result.
                self.expiry = time.monotonic() + CATALOG_SECONDS
                try:
                    self.content = read_catalog()
                except Exception:
                    self.expiry = 0.0
                    raise
            return self.content


class Project:
    """The project's keys and hosts, which a restore on another cluster finds nowhere else."""

    def __init__(self) -> None:
        self.key = f"{root}/project"
        self.stored: bytes | None = None

    def read(self) -> dict:
        return {"project": b"".join(store.answer(Request("GET", self.key)).body).decode()}

    def keep_current(self) -> None:
        content = (SETTINGS / "project").read_bytes()
        if content != self.stored:
            store.answer(Request("PUT", self.key, body=[content], length=len(content)))
            self.stored = content


catalog, project = CatalogCache(), Project()


def current_catalog(is_fresh: bool) -> dict:
    if not settings["readOnly"]:
        project.keep_current()
    return catalog.get(is_fresh)


def listed(tag: str, **query: str) -> list[str]:
    """The first page of what is under the root."""
    listing = store.answer(Request("GET", query={"list-type": "2", "prefix": f"{root}/", **query}))
    return texts_in(b"".join(listing.body), tag)


def erase_some() -> dict:
    if settings["readOnly"]:
        raise S3Error(403, "AccessDenied")
    keys = listed("Key")
    refusals = texts_in(b"".join(store.answer(Request("POST", deleted=keys)).body), "Code") if keys else []
    if refusals:
        raise S3Error(403, refusals[0])
    return {"isEmpty": not keys}


FOR_OPERATOR = {
    "/catalog": lambda: current_catalog(is_fresh=False),
    "/catalog/fresh": lambda: current_catalog(is_fresh=True),
    "/project": project.read,
    "/folders": lambda: {"folders": listed("Prefix", delimiter="/")},
    "/erase": erase_some,
}


class Handler(JsonHandler):
    def answer_operator(self) -> None:
        if not self.has_key(settings["operatorKey"]):
            return self.send_json({"error": "The repository server is being restarted with new settings."})
        try:
            return self.send_json(FOR_OPERATOR[self.path]())
        except S3Error as error:
            return self.send_json({"error": f"The store says {error}."})
        except PgBackRestError as error:
            return self.send_json({"error": str(error)})

    def answer_client(self) -> None:
        request = None
        try:
            request = authorize(self, settings["key"], root, settings["readOnly"])
            response = Response() if self.command == "HEAD" and not request.key else store.answer(request)
            if self.command not in ("GET", "HEAD"):
                catalog.note_change(request.key)
        except S3Error as error:
            response = xml_response("Error", [("Code", error.code)], error.status)
            if error.status != 404:
                print(f"{self.command}: {error.code}", file=sys.stderr)
            # pgBackRest quotes the reason of the status line in its own error.
            self.responses = {error.status: (error.code, "")}
            self.close_connection = request is None or self.command in ("PUT", "POST")
        # A client that is still sending would see a broken connection in place of the answer.
        with contextlib.suppress(S3Error):
            for _ in request.body if request else ():
                pass
        self.send_response(response.status)
        self.responses = JsonHandler.responses
        headers = {
            "content-length": "0",
            **response.headers,
            **({"connection": "close"} if self.close_connection else {}),
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.writelines(response.body)

    def do_GET(self) -> None:
        if self.path in FOR_OPERATOR:
            self.answer_operator()
        else:
            self.answer_client()

    do_HEAD = do_PUT = do_POST = do_DELETE = answer_client


if __name__ == "__main__":
    # A container's first process ignores a signal that it has no handler for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    Server(settings["port"], Handler).serve_forever()
