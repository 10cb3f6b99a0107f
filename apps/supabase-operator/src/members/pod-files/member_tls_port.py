"""The port behind the LoadBalancer, which passes a client on to Postgres only if it asks for TLS.

Postgres has one port, and pg_hba.conf cannot tell these clients from the project's own: many load balancers hide a
client's address. The session stays encrypted from the client to Postgres.
"""

import contextlib
import socket
import struct
import threading
from socketserver import BaseRequestHandler

from member_pod import ADDRESS, POSTGRES_PORT

SSL_REQUEST = struct.pack("!II", 8, 80877103)
GSS_REQUEST = struct.pack("!II", 8, 80877104)
CANCEL_CODE = struct.pack("!I", 80877102)
TLS_HANDSHAKE = b"\x16\x03"
REFUSAL = b"SFATAL\0C28000\0Mthis address requires TLS: connect with sslmode=require or stricter\0\0"
PLACES = threading.BoundedSemaphore(500)


def read_opening(client: socket.socket) -> bytes:
    opening = b""
    while len(opening) < 8 and (more := client.recv(8 - len(opening))):
        opening += more
    return opening


def pump(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def relay(client: socket.socket, opening: bytes) -> None:
    # Not over loopback, which Postgres trusts without a password.
    with socket.create_connection((ADDRESS, POSTGRES_PORT)) as server:
        server.sendall(opening)
        # After a refusal of TLS, the client could go on without.
        if opening == SSL_REQUEST:
            if server.recv(1) != b"S":
                return
            client.sendall(b"S")
        client.settimeout(None)
        for each in (client, server):
            each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            each.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        threading.Thread(target=pump, args=(client, server), daemon=True).start()
        pump(server, client)


class TlsOnly(BaseRequestHandler):
    def handle(self) -> None:
        if PLACES.acquire(blocking=False):
            try:
                with contextlib.suppress(OSError):
                    self.admit(self.request)
            finally:
                PLACES.release()

    def admit(self, client: socket.socket) -> None:
        client.settimeout(10)
        opening = read_opening(client)
        if opening == GSS_REQUEST:
            client.sendall(b"N")
            opening = read_opening(client)
        # Clients before version 17 send a request to cancel in the clear. It opens no session.
        if opening == SSL_REQUEST or opening.startswith(TLS_HANDSHAKE) or opening[4:] == CANCEL_CODE:
            relay(client, opening)
        elif opening:
            client.sendall(b"E" + struct.pack("!I", len(REFUSAL) + 4) + REFUSAL)
            # Closing with unread input would reset the connection before the client has read the reason.
            client.recv(65536)
