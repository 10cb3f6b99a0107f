"""An archive on a volume. A file is whole and on the disk before it has its name and is acknowledged."""

import contextlib
import errno
import hashlib
import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from email.utils import formatdate
from pathlib import Path

from s3_protocol import UNSIGNED, Request, Response, S3Error, blocks_of, texts_in, xml_response

ABANDONED_SECONDS = 6 * 3600
# Both clients want one, and neither compares it with anything.
ETAG = '"0"'


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read(file: Path, start: int = 0, length: int | None = None) -> Iterator[bytes]:
    with file.open("rb") as stream:
        stream.seek(start)
        yield from blocks_of(stream, file.stat().st_size if length is None else length)


def verified(request: Request) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for block in request.body:
        digest.update(block)
        yield block
    if request.sha256 not in (UNSIGNED, digest.hexdigest()):
        raise S3Error(400, "XAmzContentSHA256Mismatch")


class FolderStore:
    def __init__(self, folder: Path, root: str) -> None:
        """`root` is what the keys of the files in `folder` start with."""
        self.folder, self.root, self.uploads = folder, root, folder / "uploads"
        self.changing_folders = threading.Lock()

    def file_of(self, key: str) -> Path:
        return self.folder / key.removeprefix(self.root).lstrip("/")

    def answer(self, request: Request) -> Response:
        try:
            return self.carry_out(request)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise S3Error(404, "NoSuchKey") from error
        except (ConnectionError, TimeoutError):
            raise
        except OSError as error:
            # The clients repeat a request that ends in a 5xx, and report its status only when they have given up.
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            raise S3Error(400, "BackupVolumeIsFull" if is_full else errno.errorcode[error.errno]) from error

    def carry_out(self, request: Request) -> Response:
        if request.deleted is not None:
            for key in request.deleted:
                self.delete(self.file_of(key))
            return xml_response("DeleteResult", [])
        if not request.key:
            return self.listing(request.query["prefix"], recurse=not request.query.get("delimiter"))
        if request.query:
            return self.upload_in_parts(request)
        file = self.file_of(request.key)
        if request.method == "PUT":
            self.write(file, verified(request))
            return Response(headers={"etag": ETAG})
        if request.method == "DELETE":
            self.delete(file)
            return Response(204)
        return self.get(file, request.headers.get("range"))

    def get(self, file: Path, wanted_range: str | None) -> Response:
        if not file.is_file():
            raise S3Error(404, "NoSuchKey")
        stat = file.stat()
        headers = {"etag": ETAG, "last-modified": formatdate(stat.st_mtime, usegmt=True)}
        start, end = 0, stat.st_size
        if wanted_range:
            found = re.fullmatch(r"bytes=(\d+)-(\d*)", wanted_range)
            start, end = (int(found[1]), min(end, int(found[2] or end) + 1)) if found else (0, 0)
            if start >= end:
                raise S3Error(416, "InvalidRange")
            headers["content-range"] = f"bytes {start}-{end - 1}/{stat.st_size}"
        headers["content-length"] = str(end - start)
        return Response(206 if wanted_range else 200, headers, read(file, start, end - start))

    def entries(self, folder: str, start: str, recurse: bool) -> Iterator[tuple]:
        try:
            found = sorted(os.scandir(self.file_of(folder)), key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            return
        for entry in (each for each in found if each.name.startswith(start)):
            key = f"{folder}/{entry.name}"
            if entry.is_dir():
                yield from self.entries(key, "", True) if recurse else [("CommonPrefixes", [("Prefix", f"{key}/")])]
                continue
            with contextlib.suppress(FileNotFoundError):
                stat = entry.stat()
                modified = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(stat.st_mtime))
                yield "Contents", [("Key", key), ("LastModified", modified), ("Size", stat.st_size)]

    def listing(self, prefix: str, recurse: bool) -> Response:
        folder, _, start = prefix.rpartition("/")
        return xml_response("ListBucketResult", [("IsTruncated", "false"), *self.entries(folder, start, recurse)])

    def new_upload(self) -> Path:
        self.uploads.mkdir(exist_ok=True)
        for upload in self.uploads.iterdir():
            with contextlib.suppress(FileNotFoundError):
                if time.time() - upload.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(upload)
        upload = self.uploads / secrets.token_hex(16)
        upload.mkdir()
        return upload

    def write(self, file: Path, blocks: Iterable[bytes]) -> None:
        upload = self.new_upload()
        try:
            with (upload / "whole").open("wb") as stream:
                stream.writelines(blocks)
                stream.flush()
                os.fsync(stream.fileno())
            with self.changing_folders:
                file.parent.mkdir(parents=True, exist_ok=True)
                (upload / "whole").replace(file)
            for folder in file.relative_to(self.folder).parents:
                sync(self.folder / folder)
        finally:
            shutil.rmtree(upload)

    def upload_in_parts(self, request: Request) -> Response:
        place = [("Bucket", "archive"), ("Key", request.key)]
        if "uploads" in request.query:
            return xml_response("InitiateMultipartUploadResult", [*place, ("UploadId", self.new_upload().name)])
        name, number = request.query["uploadId"], request.query.get("partNumber", "0")
        if not re.fullmatch(r"[\da-f]{32}/\d{1,5}", f"{name}/{number}"):
            raise S3Error(404, "NoSuchUpload")
        upload = self.uploads / name
        if request.method == "DELETE":
            shutil.rmtree(upload)
            return Response(204)
        try:
            if request.method == "PUT":
                with (upload / f"{number}.part").open("wb") as stream:
                    stream.writelines(verified(request))
                (upload / f"{number}.part").replace(upload / number)
                return Response(headers={"etag": ETAG})
            parts = texts_in(b"".join(request.body), "PartNumber")
            if not all(part.isdecimal() for part in parts):
                raise S3Error(400, "InvalidPart")
            self.write(self.file_of(request.key), (block for part in parts for block in read(upload / part)))
        except ConnectionError:
            raise
        except OSError:
            # pgBackRest never aborts an upload, and its parts would keep a full volume full.
            shutil.rmtree(upload, ignore_errors=True)
            raise
        shutil.rmtree(upload)
        return xml_response("CompleteMultipartUploadResult", [*place, ("ETag", ETAG)])

    def delete(self, file: Path) -> None:
        """As in S3, a folder goes with its last file."""
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            file.unlink()
        with self.changing_folders, contextlib.suppress(OSError):
            for folder in file.relative_to(self.folder).parents[:-1]:
                (self.folder / folder).rmdir()
