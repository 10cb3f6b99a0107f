"""Decides which requests of a project's pods reach the store. All else is refused."""

import hmac
import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote

from json_handler import JsonHandler
from s3_protocol import UNSIGNED, Request, S3Error, blocks_of, signature, texts_in

BUCKET = "archive"
CHUNKED = "STREAMING-AWS4-HMAC-SHA256-PAYLOAD"
LARGEST_UPLOAD = 5 * 2**30
LARGEST_DOCUMENT = 2 * 2**20

LISTING = {"list-type", "prefix", "delimiter", "continuation-token", "max-keys", "encoding-type", "fetch-owner"}
# Each method, with the parameters that make it one of the operations on an object that pgBackRest and restic use.
OPERATIONS = {
    "GET": [set()],
    "HEAD": [set()],
    "PUT": [set(), {"uploadId", "partNumber"}],
    "POST": [{"uploads"}, {"uploadId"}],
    "DELETE": [set(), {"uploadId"}],
}
AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=[^/]+/([^,]+), ?SignedHeaders=([^,]+), ?Signature=([\da-f]{64})"
)


def require(is_allowed: bool) -> None:
    if not is_allowed:
        raise S3Error(403, "AccessDenied")


def authenticate(http: JsonHandler, secret: str, path: str, query: dict[str, str]) -> None:
    found = AUTHORIZATION.fullmatch(http.headers.get("Authorization", ""))
    require(found is not None)
    scope, names, given = found.groups()
    headers = {name: http.headers.get(name, "") for name in names.split(";")}
    require({"x-amz-date", "x-amz-content-sha256"} <= headers.keys())
    require(hmac.compare_digest(given, signature(secret, scope, http.command, path, query, headers)))


def confine(key: str, root: str) -> None:
    """The archive's own folder also has the project's keys, which are only for the operator."""
    require(key.startswith((f"{root}/postgres/", f"{root}/files/")) and len(key) <= 1024)
    require(not {"", ".", ".."} & set(key.split("/")) and not re.search(r"[\\%\x00-\x1f\x7f]", key))


def without_chunks(http: JsonHandler, length: int) -> Iterator[bytes]:
    """restic signs a body in chunks. Their signatures are dropped, since restic authenticates all that it stores."""
    while True:
        header = re.match(rb"[\da-fA-F]{1,8}(?=;)", http.rfile.readline(200))
        size = int(header[0], 16) if header else -1
        if not 0 <= size <= length or (size == 0 and length > 0):
            raise S3Error(400, "IncompleteBody")
        yield from blocks_of(http.rfile, size)
        http.rfile.readline(2)
        length -= size
        if size == 0:
            return


def with_body(http: JsonHandler, request: Request) -> Request:
    sha256 = http.headers["x-amz-content-sha256"]
    length = http.headers.get("x-amz-decoded-content-length" if sha256 == CHUNKED else "Content-Length", "0")
    require(re.fullmatch(r"[\da-f]{64}", sha256) is not None or sha256 in (CHUNKED, UNSIGNED))
    require(length.isdecimal() and "Transfer-Encoding" not in http.headers)
    request.length = int(length)
    if request.length > (LARGEST_UPLOAD if request.method == "PUT" else LARGEST_DOCUMENT):
        raise S3Error(400, "EntityTooLarge")
    request.body = without_chunks(http, request.length) if sha256 == CHUNKED else blocks_of(http.rfile, request.length)
    request.sha256 = UNSIGNED if sha256 == CHUNKED else sha256
    return request


def authorize(http: JsonHandler, secret: str, root: str, is_read_only: bool) -> Request:
    """A HEAD with no key asks whether the bucket exists."""
    raw_path, _, raw_query = http.path.partition("?")
    path, query = unquote(raw_path), dict(parse_qsl(raw_query, keep_blank_values=True))
    authenticate(http, secret, path, query)
    bucket, _, key = path.removeprefix("/").partition("/")
    require(bucket == BUCKET and "x-amz-copy-source" not in http.headers)
    require(http.command in ("GET", "HEAD") or not is_read_only)
    headers = {name: http.headers[name] for name in ("range", "content-md5") if name in http.headers}
    request = with_body(http, Request(http.command, key, query, headers))
    if key:
        confine(key, root)
        require(set(query) in OPERATIONS[http.command])
    elif http.command == "GET":
        require(query.get("list-type") == "2" and set(query) <= LISTING and query.get("delimiter", "") in ("", "/"))
        # A prefix may end anywhere in a name, and with a slash.
        confine(f"{query.get('prefix', '')}_", root)
    elif http.command == "POST":
        require(set(query) == {"delete"})
        request.deleted = texts_in(b"".join(request.body), "Key")
        for each in request.deleted:
            confine(each, root)
    else:
        require(http.command == "HEAD")
    return request
