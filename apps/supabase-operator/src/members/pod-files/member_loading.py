"""A member in the mode `loading`: a new, empty Postgres without Patroni, for a Job to load a dump into."""

import contextlib
import signal
import subprocess
import threading

from member_data import initialize, postmaster
from member_endpoints import serve_agent
from member_pod import DATA, SUPERUSER, end_container, read_secrets
from member_postgres import BASE_CONFIG, connect, query, write_server_files
from psycopg2.extensions import encrypt_password

SETTINGS = (
    f"config_file={BASE_CONFIG}",
    "listen_addresses=*",
    # pg_cron would write to half-filled tables.
    "cron.launch_active_jobs=off",
    # With nobody to stream to, loaded rows need not go through the WAL.
    "wal_level=minimal",
    "max_wal_senders=0",
    "archive_mode=off",
)


def admit_superuser(password: str) -> None:
    # The load drops and makes the database `postgres`.
    with contextlib.closing(connect(database="template1")) as connection:
        query(connection, f"alter role {SUPERUSER} password %s", encrypt_password(password, SUPERUSER, connection))


def run(stopping: threading.Event) -> None:
    admitted: list[str] = []
    serve_agent(lambda: bool(admitted) and postmaster()[1] == "ready")
    write_server_files(read_secrets())
    initialize(read_secrets())
    server = subprocess.Popen(["postgres", "-D", DATA, *(f"--{setting}" for setting in SETTINGS)])
    while not stopping.wait(1 if admitted else 0.1):
        if server.poll() is not None:
            end_container(f"Postgres ended with the status {server.returncode}")
        password = read_secrets().password
        if admitted != [password] and postmaster() == (server.pid, "ready"):
            admit_superuser(password)
            admitted[:] = [password]
    server.send_signal(signal.SIGINT)
    server.wait()
