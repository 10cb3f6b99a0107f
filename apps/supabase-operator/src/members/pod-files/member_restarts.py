"""Restarts Postgres for the parameters that need it: the replicas one at a time, and then the primary."""

import contextlib
import threading
import time
from collections import Counter
from http.client import HTTPException

from member_cluster import peers, request_switchover
from member_data import control_data
from member_parameters import SHARED
from member_patroni import Patroni
from member_pod import NAME, log
from member_postgres import Sample, Session
from member_primary import successor, well_replicas

# The members hear of a change at once, but each takes a moment to try it and to report.
SETTLING_SECONDS = 5
RETRY_SECONDS = 30
# Postgres goes on asking for a restart for some values that it tunes itself.
MOST_ATTEMPTS = 3


def is_lowered(name: str, change: dict) -> bool:
    return name in SHARED and change["new_value"].isdigit() and int(change["new_value"]) < int(change["old_value"])


class Restarts:
    def __init__(self, session: Session, patroni: Patroni) -> None:
        self.session, self.patroni = session, patroni
        self.pending: list[str] = []
        self.lowers = False
        self.due_at: float | None = None
        self.attempts: Counter[tuple[str, ...]] = Counter()

    def observe(self, sample: Sample) -> None:
        flagged = [name for (name,) in self.session.query("select name from pg_settings where pending_restart")]
        reasons = self.patroni.status.get("pending_restart_reason", {})
        shared = {name: change for name, change in reasons.items() if name in SHARED}
        lowered = [name for name, change in shared.items() if is_lowered(name, change)]
        if lowered and not sample.is_primary:
            # A replica keeps the higher value until it has replayed the primary's restart.
            control = control_data()
            shared = {
                name: change
                for name, change in shared.items()
                if name not in lowered or int(control[SHARED[name][0]]) < int(change["old_value"])
            }
        self.pending = sorted({*shared, *(name for name in flagged if name not in SHARED)})
        self.lowers = bool(lowered)

    def tend(self, sample: Sample, settings: dict) -> None:
        now, revision = time.monotonic(), settings["parameters"]["revision"]
        self.due_at = (self.due_at or now + SETTLING_SECONDS) if self.pending else None
        cause = (revision, *self.pending)
        if not self.due_at or now < self.due_at or self.attempts[cause] >= MOST_ATTEMPTS:
            return
        others = peers()
        behind = [
            peer.name
            for peer in others
            if peer.is_ready
            and peer.report.get("role") != "primary"
            and (peer.report.get("state") != "streaming" or not is_settled(peer.report, revision))
        ]
        if any(sample.is_primary or name < NAME for name in behind) and now < self.due_at + 120:
            return
        self.due_at = now + RETRY_SECONDS
        replicas = well_replicas(sample, others) if sample.is_primary and not self.lowers else []
        if not replicas:
            log(f"restarting Postgres for {', '.join(self.pending)}")
            threading.Thread(target=self.restart, daemon=True).start()
        elif candidate := successor(replicas, settings):
            request_switchover(candidate)
        else:
            self.due_at = now + 1
            return
        self.attempts = Counter({cause: self.attempts[cause] + 1})

    def restart(self) -> None:
        with contextlib.suppress(OSError, HTTPException):
            self.patroni.call("POST", "/restart", timeout=600)


def is_settled(report: dict, revision: str) -> bool:
    parameters = report.get("parameters", {})
    return parameters.get("revision") == revision and not parameters.get("pending")
