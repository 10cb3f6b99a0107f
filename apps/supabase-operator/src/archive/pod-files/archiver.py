"""Runs beside Postgres. It tells the operator how archiving goes, and takes the base backups that it asks for."""

import contextlib
import os
import threading
import time
from pathlib import Path

import psycopg2
from archive_to_pgbackrest import DROPPED, LAST_ERROR, dropped, push, waiting
from json_handler import JsonHandler, Server
from pgbackrest import STANZA_MISMATCH, PgBackRestError, pgbackrest, read_settings

DATA = Path(os.environ.get("PGDATA", ""))
WAL = DATA / "pg_wal"
LONGEST_SWITCH_SECONDS = 20


def query(*statements: str) -> tuple:
    """Commits each statement, and returns the first row of the last."""
    options = "-c synchronous_commit=local -c search_path=pg_catalog -c default_transaction_read_only=off"
    login = {"user": "supabase_admin", "dbname": "postgres", "connect_timeout": 5, "options": options}
    with contextlib.closing(psycopg2.connect(**login)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return cursor.fetchone()


def take_base_backup(backup_type: str) -> None:
    server = [
        f"--pg1-path={DATA}",
        f"--pg1-socket-path={os.environ['PGHOST']}",
        f"--pg1-port={os.environ.get('PGPORT', '5432')}",
    ]
    try:
        pgbackrest("stanza-create", *server)
    except PgBackRestError as error:
        if error.code != STANZA_MISMATCH:
            raise
        # The data was replaced by another database system's. The old one's backups stay until they expire.
        pgbackrest("stanza-upgrade", *server)
    # Postgres archives each of these once, and this archive may be newer than that.
    for history in sorted(WAL.glob("*.history")):
        push(history)
    pgbackrest("backup", f"--type={backup_type}", *server)


class BaseBackups:
    """Takes one at a time, and remembers how the last one ended."""

    def __init__(self) -> None:
        self.running = threading.Lock()
        self.last: dict | None = None
        self.key: str | None = None

    def begin(self, backup_type: str) -> None:
        if self.running.acquire(blocking=False):
            threading.Thread(target=self.take, args=(backup_type,), daemon=True).start()

    def take(self, backup_type: str) -> None:
        began, outcome, self.key = time.monotonic(), {}, read_settings().get("key")
        try:
            take_base_backup(backup_type)
            DROPPED.unlink(missing_ok=True)
        except (OSError, PgBackRestError) as error:
            outcome = {"error": str(error)}
        finally:
            self.last = {**outcome, "ended": time.monotonic(), "seconds": time.monotonic() - began}
            self.running.release()

    def report(self) -> dict:
        is_running = self.running.locked()
        last = self.last and {**self.last, "secondsAgo": time.monotonic() - self.last["ended"]}
        # How it went with an earlier archive says nothing of this one.
        return {"isBackingUp": is_running, "lastBackup": last if self.key == read_settings().get("key") else None}


base_backups = BaseBackups()


def status() -> dict:
    is_replica, system = query("select pg_is_in_recovery(), system_identifier::text from pg_control_system()")
    times = []
    for file in waiting(WAL):
        with contextlib.suppress(FileNotFoundError):
            times.append(file.stat().st_mtime)
    error = None
    with contextlib.suppress(FileNotFoundError):
        error = LAST_ERROR.read_text()
    lost = dropped()
    waiting_segments = len(times)
    # On a full volume each segment that fails is dropped at once, so none is seen to wait.
    if error and lost:
        times.append(lost["since"])
    return {
        "isPrimary": not is_replica,
        "system": system,
        "waitingSegments": waiting_segments,
        "lagSeconds": max(0, time.time() - min(times)) if times else 0,
        "pushError": error,
        "hasDropped": lost is not None,
        **base_backups.report(),
    }


def secure() -> dict:
    """Archives all that has been committed. The commit that it adds lets a recovery to an earlier time find its end."""
    (segment,) = query("select pg_current_xact_id()", "select pg_walfile_name(pg_switch_wal() - 1)")
    deadline = time.monotonic() + LONGEST_SWITCH_SECONDS
    while time.monotonic() < deadline:
        (last,) = query("select coalesce(last_archived_wal, '') from pg_stat_archiver")
        if last[:24] >= segment and not (WAL / f"archive_status/{segment}.ready").exists():
            # Postgres counts a segment that was dropped as archived.
            return {"segment": segment if (dropped() or {"last": ""})["last"] < segment else None}
        time.sleep(0.2)
    return {"segment": None}


class Handler(JsonHandler):
    def do_GET(self) -> None:
        # Each archive has its own key, so this also tells the operator which archive the pod writes to.
        settings = read_settings()
        if not settings.get("enabled") or not self.has_key(settings["key"]):
            return self.send_json({"error": "The primary's pod has not been given this archive's settings yet."})
        try:
            if self.path in ("/backup/full", "/backup/incr"):
                base_backups.begin(self.path.removeprefix("/backup/"))
            return self.send_json(secure() if self.path == "/secure" else status())
        except psycopg2.Error:
            return self.send_json({"error": "Postgres does not answer."})


def start(port: int = 8010) -> None:
    threading.Thread(target=Server(port, Handler).serve_forever, daemon=True).start()
