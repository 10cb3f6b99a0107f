"""Fills an empty volume from an archive, and leaves a promoted database that was shut down cleanly.

Each attempt starts over, so it can be cut off anywhere. Nobody can connect meanwhile, and no extension's worker runs.
"""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from pgbackrest import SCRATCH, PgBackRestError, command, pgbackrest

HERE = Path(__file__).parent
DATA = Path(os.environ["PGDATA"])
PLAN = json.loads(os.environ["RECOVERY_PLAN"])
END_REACHED, FETCH_FAILED = SCRATCH / "end-reached", SCRATCH / "fetch-failed"
SEGMENT_BYTES = 16 * 2**20
LOGIN = ["--host", str(SCRATCH), "--port", "5432", "--username", "supabase_admin"]


class HopelessError(Exception):
    """Another attempt would end alike."""


class InterruptedRecoveryError(Exception):
    """Another attempt may succeed."""


def output_of(*arguments: str) -> str:
    return subprocess.run(
        arguments, capture_output=True, text=True, check=True, env={**os.environ, "LC_ALL": "C"}
    ).stdout


def restore_base_backup() -> None:
    major = re.search(r"\d+", output_of("postgres", "--version"))[0]
    if major != PLAN["postgresVersion"]:
        raise HopelessError(
            f"The archive has PostgreSQL {PLAN['postgresVersion']} at that time, and database.image has {major}."
        )
    DATA.chmod(0o700)
    # Postgres is told the real timeline. pgBackRest would seek its history only beside the backup, and a database
    # system that has come back after another has a second folder.
    options = [f"--set={PLAN['backup']}", "--target-timeline=current", "--delta", "--force"]
    pgbackrest("restore", f"--pg1-path={DATA}", *options)


def start_postgres(target: str | None) -> subprocess.Popen:
    """On a configuration of its own, since the restored one may be why the database is being restored."""
    (SCRATCH / "recovery.conf").write_text("")
    (SCRATCH / "recovery.hba").write_text("local all all trust\n")
    prepared = re.search(r"max_prepared_xacts setting:\s+(\d+)", output_of("pg_controldata", str(DATA)))[1]
    fetch = ["sh", str(HERE / "fetch-wal.sh"), "%f", "%p", *command(f"--pg1-path={DATA}", "--archive-async")]
    settings = {
        "config_file": SCRATCH / "recovery.conf",
        "data_directory": DATA,
        "hba_file": SCRATCH / "recovery.hba",
        "listen_addresses": "",
        "port": 5432,
        "unix_socket_directories": SCRATCH,
        "ssl": "off",
        "logging_collector": "off",
        "shared_preload_libraries": "",
        "session_preload_libraries": "",
        "synchronous_standby_names": "",
        "max_logical_replication_workers": 0,
        "max_prepared_transactions": prepared,
        "wal_log_hints": "on",
        # A hot standby would refuse WAL from a server that had higher limits than its own.
        "hot_standby": "off",
        # The new timeline's first files wait for the member that takes this data over.
        "archive_mode": "on",
        "archive_command": "",
        "restore_command": shlex.join(fetch),
        "recovery_target_timeline": PLAN["timeline"],
        "recovery_target_time": target or "",
        "recovery_target_action": "promote",
    }
    marks = {"LAST_SEGMENT": PLAN["lastSegment"], "END_REACHED": str(END_REACHED), "FETCH_FAILED": str(FETCH_FAILED)}
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    return subprocess.Popen(["postgres", *arguments], env={**os.environ, **marks})


def replay(target: str | None) -> subprocess.Popen | None:
    """Returns the server once it is promoted, or nothing if it has ended."""
    server = start_postgres(target)
    while server.poll() is None:
        # Postgres says in this file what pg_isready would, and logs no refused login for it.
        try:
            if (DATA / "postmaster.pid").read_text().split()[-1:] == ["ready"]:
                return server
        except FileNotFoundError:
            pass
        time.sleep(0.05)
    if FETCH_FAILED.exists():
        raise InterruptedRecoveryError("WAL could not be fetched from the archive. The Job's log has the cause.")
    return None


def recover() -> subprocess.Popen:
    server = replay(PLAN.get("time"))
    # Postgres knows a time only by a later commit. If there is none, the end of the archive is the state at that time.
    if not server and "time" in PLAN and END_REACHED.exists():
        if not PLAN["isComplete"]:
            raise HopelessError("The WAL before a hole in the archive ends before that time. Choose an earlier one.")
        server = replay(None)
    if not server:
        raise HopelessError("Postgres could not replay the archive. The Job's log has the cause.")
    return server


def psql(*arguments: str, database: str = "template1") -> str:
    options = "-c default_transaction_read_only=off -c session_replication_role=replica -c search_path=pg_catalog"
    done = subprocess.run(
        ["psql", *LOGIN, "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", *arguments],
        # In an argument, a database's name could pass for a connection string.
        env={**os.environ, "PGDATABASE": database, "PGOPTIONS": options, "PGCLIENTENCODING": "UTF8"},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise HopelessError(f"The restored database could not be prepared: {done.stderr[-300:]}")
    return done.stdout


def adapt() -> None:
    """The passwords become the project's own. A copy must not do its source's work, nor read from its slots."""
    files = ["passwords.sql", *(["detach-recovered.sql"] if PLAN["isCopy"] else [])]
    psql(*(f"--file={HERE / file}" for file in files))
    if PLAN.get("schemaOnly"):
        query = "select json_agg(datname) from pg_database where datallowconn and datname <> '_supabase'"
        for database in json.loads(psql("--no-align", "--tuples-only", f"--command={query}")):
            psql(f"--file={HERE / 'remove-rows.sql'}", database=database)


def mark_new_timeline() -> None:
    """The history file goes into the archive. Its reason tells a later restore that time went back here, and when."""
    history = max((DATA / "pg_wal").glob("*.history"))
    *earlier, last = history.read_text().strip().splitlines()
    parent, lsn, reason = last.split("\t")
    high, low = (int(half, 16) for half in lsn.split("/"))
    # Postgres takes a missing or damaged segment for the end of the archive.
    if not reason.startswith("before") and (high << 32) + low // SEGMENT_BYTES < int(PLAN["lastSegment"], 16):
        raise HopelessError(f"The archive's WAL is damaged at {lsn}. Choose an earlier time.")
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    with history.open("w") as file:
        file.writelines(f"{line}\n" for line in [*earlier, f"{parent}\t{lsn}\trestored at {now}"])
        file.flush()
        os.fsync(file.fileno())


def main() -> None:
    restore_base_backup()
    # Patroni would take its old settings from the first, and Postgres the recovery's from the second.
    (DATA / "patroni.dynamic.json").unlink(missing_ok=True)
    altered = DATA / "postgresql.auto.conf"
    altered.write_text(altered.read_text().partition("# Recovery settings generated by pgBackRest")[0])
    server = recover()
    try:
        adapt()
    finally:
        server.send_signal(signal.SIGINT)
        code = server.wait()
    if code != 0:
        raise InterruptedRecoveryError("Postgres did not shut down cleanly.")
    mark_new_timeline()


if __name__ == "__main__":
    try:
        main()
    except (HopelessError, InterruptedRecoveryError, PgBackRestError) as error:
        Path(os.environ["RESULT_FILE"]).write_text(str(error))
        sys.exit(int(os.environ["HOPELESS_EXIT_CODE"]) if isinstance(error, HopelessError) else 1)
