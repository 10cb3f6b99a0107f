"""An archive in a bucket. Each request is signed again with the bucket's credentials, and streamed through."""

import base64
import hashlib
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from urllib.request import proxy_bypass_environment

import urllib3
from s3_protocol import BLOCK_BYTES, Request, Response, S3Error, query_string, signature, xml

PASSED_ON = ("content-length", "content-range", "content-type", "etag", "last-modified")
EMPTY_SHA256 = hashlib.sha256().hexdigest()


def connection_pool(endpoint: str, proxies: dict[str, str]) -> urllib3.PoolManager:
    options = {
        "maxsize": 8,
        "retries": False,
        "timeout": urllib3.Timeout(connect=5, read=120),
        "ca_certs": str(Path(sys.prefix, "share/ca-certificates.crt")),
    }
    url = urlsplit(endpoint)
    proxy = proxies.get(url.scheme)
    if not proxy or proxy_bypass_environment(url.netloc, proxies):
        return urllib3.PoolManager(**options)
    login = urllib3.util.parse_url(proxy).auth
    headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
    return urllib3.ProxyManager(proxy, proxy_headers=headers, **options)


def streamed(response: urllib3.BaseHTTPResponse) -> Iterator[bytes]:
    try:
        with response:
            yield from response.stream(BLOCK_BYTES, decode_content=False)
    except urllib3.exceptions.HTTPError as error:
        # The answer has begun, so only a broken connection can tell the client to try again.
        raise ConnectionAbortedError from error


def deletion_of(keys: list[str]) -> Request:
    """The list is written anew, so that the bucket cannot read another key from it than those that were checked."""
    body = xml("Delete", [("Quiet", "true"), *(("Object", [("Key", key)]) for key in keys)])
    headers = {"content-md5": base64.b64encode(hashlib.md5(body).digest()).decode()}
    return Request("POST", "", {"delete": ""}, headers, [body], len(body), hashlib.sha256(body).hexdigest())


class BucketStore:
    def __init__(self, bucket: dict[str, str], proxies: dict[str, str]) -> None:
        """`proxies` has the URL of the proxy for each scheme, and under `no` the hosts that need none."""
        self.bucket = bucket
        self.pool = connection_pool(bucket["endpoint"], proxies)

    def send(self, request: Request) -> urllib3.BaseHTTPResponse:
        url = urlsplit(self.bucket["endpoint"])
        path = "/".join(filter(None, [f"{url.path.rstrip('/')}/{self.bucket['name']}", request.key]))
        date = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        scope = f"{date[:8]}/{self.bucket['region']}/s3/aws4_request"
        sha256 = request.sha256 if request.length else EMPTY_SHA256
        signed = {**request.headers, "host": url.netloc, "x-amz-date": date, "x-amz-content-sha256": sha256}
        proof = signature(self.bucket["secretAccessKey"], scope, request.method, path, request.query, signed)
        credential = f"Credential={self.bucket['accessKeyId']}/{scope}, SignedHeaders={';'.join(sorted(signed))}"
        headers = {**signed, "authorization": f"AWS4-HMAC-SHA256 {credential}, Signature={proof}"}
        has_body = request.method in ("PUT", "POST")
        if has_body:
            headers["content-length"] = str(request.length)
        target = f"{url.scheme}://{url.netloc}{quote(path)}?{query_string(request.query)}".removesuffix("?")
        body = request.body if has_body else None
        return self.pool.urlopen(request.method, target, False, body=body, headers=headers, preload_content=False)

    def answer(self, request: Request) -> Response:
        try:
            response = self.send(request if request.deleted is None else deletion_of(request.deleted))
            if response.status >= 300:
                # The rest of an error names the bucket's access key.
                found = re.search(rb"<Code>(\w+)</Code>", response.read(4096))
                response.close()
                raise S3Error(response.status, found[1].decode() if found else f"Status{response.status}")
            headers = {name: response.headers[name] for name in PASSED_ON if name in response.headers}
            if request.key and request.method == "GET" and "content-length" in headers:
                return Response(response.status, headers, streamed(response))
            body = response.read()
            return Response(response.status, {"content-length": str(len(body)), **headers}, [body])
        except urllib3.exceptions.SSLError as error:
            raise S3Error(502, "BucketCertificateNotTrusted") from error
        except urllib3.exceptions.HTTPError as error:
            raise S3Error(502, "BucketUnreachable") from error
