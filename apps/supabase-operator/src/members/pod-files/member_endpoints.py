"""Answers the kubelet's probes from memory, and the operator's request for figures from Postgres."""

import contextlib
import json
import socket
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import BaseRequestHandler, ThreadingTCPServer

import psycopg2
from member_pod import ADDRESS, AGENT_PORT
from member_postgres import connect, query

FIGURES = """
select json_build_object(
  'observedAt', to_char(now() at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'),
  'sizeBytes', (select sum(pg_database_size(oid)) from pg_database),
  'walBytes', (select sum(size) from pg_ls_waldir()),
  'connections', (select count(*) from pg_stat_activity where backend_type = 'client backend'),
  'maxConnections', current_setting('max_connections')::int,
  'commits', (select sum(xact_commit) from pg_stat_database),
  'rollbacks', (select sum(xact_rollback) from pg_stat_database),
  'archiveLagSeconds', (
    select greatest(0, extract(epoch from now() - min(modification)))
    from pg_ls_archive_statusdir() where name like '%.ready'
  ),
  'lagBytes', (
    select coalesce(json_object_agg(slot_name, pg_current_wal_lsn() - coalesce(replay_lsn, restart_lsn)), '{}')
    from pg_replication_slots left join pg_stat_replication on pid = active_pid
    where slot_type = 'physical' and coalesce(replay_lsn, restart_lsn) is not null and not pg_is_in_recovery()
  )
)
"""


def serve(port: int, handler: type[BaseRequestHandler]) -> None:
    class Server(ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in ADDRESS else socket.AF_INET
        allow_reuse_address = daemon_threads = True
        request_queue_size = 128

    threading.Thread(target=Server((ADDRESS, port), handler).serve_forever, args=(60,), daemon=True).start()


def serve_agent(is_ready: Callable[[], bool], is_alive: Callable[[], bool] = lambda: True) -> None:
    probes = {"/ready": is_ready, "/alive": is_alive}
    one_at_a_time = threading.Lock()

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            if self.path == "/figures":
                self.send_figures()
            elif self.path in probes:
                self.answer(200 if probes[self.path]() else 503)
            else:
                self.answer(404)

        def send_figures(self) -> None:
            try:
                with one_at_a_time, contextlib.closing(connect()) as connection:
                    [(figures,)] = query(connection, FIGURES)
            except psycopg2.Error as error:
                self.answer(503, str(error))
            else:
                self.answer(200, json.dumps(figures))

        def answer(self, status: int, body: str = "") -> None:
            with contextlib.suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Length", str(len(body.encode())))
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_: object) -> None:
            pass

    serve(AGENT_PORT, Handler)
