"""Requests, answers and signatures of S3."""

import hashlib
import hmac
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote
from xml.etree import ElementTree

BLOCK_BYTES = 2**20
UNSIGNED = "UNSIGNED-PAYLOAD"


class S3Error(Exception):
    def __init__(self, status: int, code: str) -> None:
        super().__init__(code)
        self.status, self.code = status, code


@dataclass
class Request:
    """One that has been authorized. With no key it is a listing, or the deletion of the keys in `deleted`."""

    method: str
    key: str = ""
    query: dict[str, str] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    body: Iterable[bytes] = ()
    length: int = 0
    sha256: str = UNSIGNED
    deleted: list[str] | None = None


@dataclass
class Response:
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    body: Iterable[bytes] = ()


def xml(root: str, children: list) -> bytes:
    """Each child is a tag with its text, or with a list of its own children."""

    def element(tag: str, content: object) -> ElementTree.Element:
        node = ElementTree.Element(tag)
        if isinstance(content, list):
            node.extend(element(*child) for child in content)
        else:
            node.text = str(content)
        return node

    return ElementTree.tostring(element(root, children))


def xml_response(root: str, children: list, status: int = 200) -> Response:
    body = xml(root, children)
    return Response(status, {"content-type": "application/xml", "content-length": str(len(body))}, [body])


def texts_in(document: bytes, tag: str) -> list[str]:
    try:
        return [node.text or "" for node in ElementTree.fromstring(document).iterfind(f".//{{*}}{tag}")]
    except ElementTree.ParseError as error:
        raise S3Error(400, "MalformedXML") from error


def blocks_of(stream: object, length: int) -> Iterator[bytes]:
    while length > 0:
        block = stream.read(min(length, BLOCK_BYTES))
        if not block:
            raise S3Error(400, "IncompleteBody")
        length -= len(block)
        yield block


def query_string(query: dict[str, str]) -> str:
    return "&".join(f"{quote(name, safe='')}={quote(value, safe='')}" for name, value in sorted(query.items()))


def signature(secret: str, scope: str, method: str, path: str, query: dict[str, str], headers: dict[str, str]) -> str:
    """Signature Version 4, of exactly these headers."""
    names = sorted(headers)
    lines = [f"{name}:{' '.join(headers[name].split())}" for name in names]
    canonical = [method, quote(path), query_string(query), *lines, "", ";".join(names), headers["x-amz-content-sha256"]]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    key = f"AWS4{secret}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{headers['x-amz-date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()
