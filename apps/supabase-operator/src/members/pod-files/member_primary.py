"""What the agent does while its member is the primary."""

import contextlib
import os
import subprocess
import threading
import time

import psycopg2
from member_cluster import ROLE_LABEL, Peer, annotations_of, patch_metadata, peers
from member_data import AHEAD, WAS_PRIMARY
from member_pod import FILES, NAME, RUN, SCOPE, SUPERUSER, Secrets, log
from member_postgres import SESSION_OPTIONS, Sample, Session, connect, query

# A replica replies each second. Until its sender has ended, synchronous commits may wait for it.
SILENT_REPLICA_SECONDS = 8

RELEASE_SLOTS = """
select count(pg_drop_replication_slot(slot_name)) from pg_replication_slots
where not active and slot_type = 'physical' and starts_with(slot_name, %s) and case
  when pg_current_wal_lsn() - restart_lsn > 32 * 1024 * 1024 then
    (select sum(pg_database_size(oid)) from pg_database) + (select sum(size) from pg_ls_waldir()) > %s
end
"""


class Bootstrap:
    """Gives the roles the Secret's password, whichever one they had. So a new password restarts nothing."""

    def __init__(self) -> None:
        self.done_with: tuple | None = None
        self.running: tuple[subprocess.Popen, tuple] | None = None
        self.problem: str | None = None
        self.retry_at = 0.0

    def tend(self, secrets: Secrets, jwt_expiry: int) -> None:
        inputs, errors = (secrets.password, jwt_expiry), RUN / "bootstrap.log"
        if self.running and self.running[0].poll() is not None:
            (psql, ran_with), self.running = self.running, None
            if psql.returncode == 0:
                self.done_with, self.problem = ran_with, None
            else:
                self.problem = f"the bootstrap failed: {errors.read_text(errors='replace').strip()[-300:]}"
                self.retry_at = time.monotonic() + 3
                log(self.problem)
        if self.running or inputs == self.done_with or time.monotonic() < self.retry_at:
            return
        env = os.environ | {
            "PGUSER": SUPERUSER,
            "PGDATABASE": "postgres",
            "PGCLIENTENCODING": "UTF8",
            "PGOPTIONS": SESSION_OPTIONS,
            "ROLE_PASSWORD": secrets.password,
            "JWT_EXP": str(jwt_expiry),
        }
        command = ["psql", "--no-psqlrc", "--quiet", "--no-password", "--file", FILES / "bootstrap.sql"]
        with errors.open("w") as log_file:
            self.running = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=log_file), inputs


class Primary:
    """Lasts for one term as the primary."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.has_service_alone = False
        self.replies: dict[int, tuple[str | None, float]] = {}
        self.slots_checked_at = time.monotonic()
        WAS_PRIMARY.set()
        AHEAD.clear()

    def tend(self, sample: Sample, settings: dict) -> None:
        self.drop_silent_replicas(sample)
        if time.monotonic() - self.slots_checked_at > 10:
            self.slots_checked_at = time.monotonic()
            self.release_slots(settings["fullBytes"])
        if not self.has_service_alone:
            self.take_service()

    def take_service(self) -> None:
        """Patroni labels only its own pod. One on a lost node would stay behind the Service for most of a minute."""
        labelled = [peer for peer in peers() if peer.has_primary_label]
        if labelled and annotations_of("leader").get("leader") == NAME:
            for peer in labelled:
                patch_metadata(f"pods/{peer.name}", labels={ROLE_LABEL: None})
        self.has_service_alone = True

    def drop_silent_replicas(self, sample: Sample) -> None:
        """A short `wal_sender_timeout` would do the same, but also to Realtime and other slow readers of changes."""
        now, earlier, self.replies = time.monotonic(), self.replies, {}
        for sender in sample.senders:
            reply, since = earlier.get(sender.pid, (None, now))
            self.replies[sender.pid] = sender.last_reply, since if reply == sender.last_reply else now
            if sender.is_to_member and now - self.replies[sender.pid][1] > SILENT_REPLICA_SECONDS:
                log(f"{sender.name} does not reply, so it is disconnected")
                self.session.query("select pg_terminate_backend(%s)", sender.pid)

    def release_slots(self, full_bytes: int) -> None:
        """On a nearly full volume, a replica that is away loses the WAL that is kept for it."""
        [(dropped,)] = self.session.query(RELEASE_SLOTS, f"{SCOPE}-".replace("-", "_"), full_bytes)
        if dropped:
            log("the volume is nearly full, so no more WAL is kept for replicas that are away")
            threading.Thread(target=checkpoint, daemon=True).start()


def checkpoint() -> None:
    """It frees the WAL, and may take minutes."""
    with contextlib.suppress(psycopg2.Error), contextlib.closing(connect()) as connection:
        query(connection, "checkpoint")


def well_replicas(sample: Sample, others: list[Peer]) -> list[str]:
    """The one that is furthest along comes first."""
    ready = {peer.name for peer in others if peer.is_ready}
    streaming = [sender for sender in sample.senders if sender.name in ready and sender.state == "streaming"]
    streaming.sort(key=lambda sender: (sender.flushed, sender.last_reply or ""), reverse=True)
    return [sender.name for sender in streaming]


def successor(replicas: list[str], settings: dict) -> str | None:
    """Patroni accepts only a synchronous replica, which one becomes a few seconds after it has begun to stream."""
    allowed = annotations_of("sync").get("sync_standby", "").split(",") if settings["synchronous"] else replicas
    return next((name for name in replicas if name in allowed), None)
