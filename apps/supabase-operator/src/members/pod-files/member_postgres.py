"""The agent's own session in Postgres, and the files that Postgres is started with."""

import os
import re
import time
from dataclasses import dataclass

import psycopg2
from member_pod import (
    DATA,
    IMAGE_CONFIG,
    POSTGRES_PORT,
    RUN,
    SCOPE,
    SOCKETS,
    SUPERUSER,
    Secrets,
    write_if_changed,
)
from psycopg2.extensions import connection as Connection

BASE_CONFIG = RUN / "base.conf"
ACCESS_RULES = RUN / "pg_hba.conf"
# In the data folder, so that a clone starts with its source's.
PARAMETERS_FILE = DATA / "parameters.conf"

# A project's own defaults must not stop the agent, and nor must a replica that is away.
SESSION_OPTIONS = " ".join(
    f"-c {setting}"
    for setting in (
        "synchronous_commit=local",
        "default_transaction_read_only=off",
        "password_encryption=scram-sha-256",
        "statement_timeout=0",
        "lock_timeout=0",
        "idle_session_timeout=0",
    )
)

SAMPLE = """
select pg_is_in_recovery(),
  case when pg_is_in_recovery() then
    exists (select from pg_stat_wal_receiver where status = 'streaming') and not pg_is_wal_replay_paused()
  else false end,
  (pg_last_wal_replay_lsn() - '0/0')::bigint,
  split_part(current_setting('server_version'), ' ', 1),
  (select coalesce(json_agg(json_build_array(
    pid, application_name, state, reply_time, coalesce(flush_lsn - '0/0', 0)
  )), '[]') from pg_stat_replication)
"""


@dataclass(frozen=True)
class Sender:
    pid: int
    name: str
    state: str
    last_reply: str | None
    flushed: int

    @property
    def is_to_member(self) -> bool:
        return self.name.startswith(f"{SCOPE}-") and self.state != "backup"


@dataclass(frozen=True)
class Sample:
    is_primary: bool
    is_streaming: bool
    replayed: int | None
    version: str
    senders: list[Sender]


def connect(host: str = SOCKETS, database: str = "postgres", password: str | None = None) -> Connection:
    connection = psycopg2.connect(
        host=host,
        port=POSTGRES_PORT,
        user=SUPERUSER,
        password=password,
        dbname=database,
        connect_timeout=3,
        application_name="member agent",
        options=f"{SESSION_OPTIONS} -c search_path=pg_catalog -c pg_stat_statements.track=none",
    )
    connection.autocommit = True
    return connection


def query(connection: Connection, sql: str, *values: object) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return cursor.fetchall() if cursor.description else []


class Session:
    """It is opened anew now and then, since an old session goes on working beside a postmaster that hangs."""

    def __init__(self) -> None:
        self.connection: Connection | None = None
        self.opened_at = 0.0
        self.hangs_since: float | None = None

    def query(self, sql: str, *values: object) -> list[tuple]:
        return query(self.connection, sql, *values)

    def reopen(self) -> None:
        self.opened_at = time.monotonic()
        try:
            old, self.connection = self.connection, connect()
        except psycopg2.OperationalError as error:
            self.hangs_since = (self.hangs_since or self.opened_at) if "timeout expired" in str(error) else None
            return
        self.hangs_since = None
        if old:
            old.close()

    def sample(self) -> Sample | None:
        if not self.connection or self.hangs_since or time.monotonic() - self.opened_at > 5:
            self.reopen()
        if not self.connection:
            return None
        try:
            [(in_recovery, is_streaming, replayed, version, senders)] = self.query(SAMPLE)
        except psycopg2.Error:
            self.connection.close()
            self.connection = None
            return None
        return Sample(not in_recovery, is_streaming, replayed, version, [Sender(*row) for row in senders])


def write_server_files(secrets: Secrets) -> bool:
    """Returns whether Postgres needs a reload."""
    image_rules = (IMAGE_CONFIG / "pg_hba.conf").read_text()
    rules = [
        f"local all {SUPERUSER} trust",
        f"local replication {SUPERUSER} trust",
        # Older images have rules for every IPv4 address and none for IPv6.
        re.sub(r"(?m)^(host.*\s)0\.0\.0\.0/0(\s.*)$", r"\g<0>\n\1::/0\2", image_rules),
        f"host replication {SUPERUSER},supabase_replication_admin all scram-sha-256\n",
    ]
    settings = [
        f"include '{IMAGE_CONFIG}/postgresql.conf'",
        f"hba_file = '{ACCESS_RULES}'",
        f"unix_socket_directories = '{SOCKETS}'",
        "log_min_messages = fatal",
        "ssl = on",
        f"ssl_cert_file = '{RUN}/tls.crt'",
        f"ssl_key_file = '{RUN}/tls.key'",
        *os.environ.get("MEMBER_DEFAULTS", "").split(),
    ]
    files = {
        ACCESS_RULES: "\n".join(rules),
        RUN / "defaults.conf": "\n".join([*settings, ""]),
        BASE_CONFIG: f"include 'defaults.conf'\ninclude_if_exists '{PARAMETERS_FILE}'\n",
        RUN / "tls.crt": secrets.certificate,
        RUN / "tls.key": secrets.key,
    }
    changes = [write_if_changed(path, text) for path, text in files.items()]
    return any(changes)
