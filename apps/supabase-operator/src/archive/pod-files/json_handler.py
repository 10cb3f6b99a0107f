"""What the archive's two HTTP servers share."""

import contextlib
import hmac
import json
import os
import socket
import socketserver
from http.server import BaseHTTPRequestHandler


class JsonHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    timeout = 120
    disable_nagle_algorithm = True

    def log_message(self, *_: object) -> None:
        """Requests come by the thousand, and are not logged."""

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):
            super().handle()

    def has_key(self, key: str | None) -> bool:
        return bool(key) and hmac.compare_digest(self.headers.get("X-Archive-Key", "").encode(), key.encode())

    def send_json(self, content: object) -> None:
        """Errors come with the status 200 too, since the API server's proxy may reword others."""
        body = json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(socketserver.ThreadingTCPServer):
    """Listens on every address of the pod, in both IP families, unless LISTEN_ADDRESS names one."""

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 64

    def __init__(self, port: int, handler: type[JsonHandler]) -> None:
        address = os.environ.get("LISTEN_ADDRESS", "::" if socket.has_dualstack_ipv6() else "0.0.0.0")
        self.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
        super().__init__((address, port), handler)
