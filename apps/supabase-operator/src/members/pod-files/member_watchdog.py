"""Ends what takes too long. It has a thread of its own, and waits for neither Postgres, Patroni nor the API server."""

import contextlib
import os
import re
import select
import signal
import threading
import time

from member_data import control_data, postmaster
from member_pod import RUN, end_container, log

DEVICE = RUN / "watchdog"
BEFORE_CHECKPOINT_SECONDS = 5


class Watchdog:
    """A pod has no watchdog device. Without one, Postgres would go on writing beside a Patroni that has frozen.

    Patroni writes here each time that it has renewed its lock, and the timeout that it sets ends before the lock does.
    """

    def __init__(self) -> None:
        self.has_replicas = False
        self.is_synchronous = False
        self.senders: list[int] = []
        self.timeout = 0
        self.fed_at: float | None = None
        self.stopping_since: float | None = None
        self.shut_down_since: float | None = None
        DEVICE.unlink(missing_ok=True)
        os.mkfifo(DEVICE, 0o600)
        self.pipe = os.open(DEVICE, os.O_RDWR)
        threading.Thread(target=self.run, daemon=True).start()

    def run(self) -> None:
        while True:
            is_fed = select.select([self.pipe], [], [], 0.5)[0]
            # This comes first, since after a freeze of both, Patroni may write here before it has looked at its lock.
            if self.has_replicas and self.fed_at and time.monotonic() - self.fed_at > self.timeout:
                end_container("Patroni has not renewed its lock, so another member may become the primary")
            if is_fed:
                self.feed(os.read(self.pipe, 4096).decode())
            with contextlib.suppress(OSError):
                self.hurry_stop()

    def feed(self, written: str) -> None:
        for command in re.finditer(r"Ctimeout=(\d+)\n|.", written):
            self.timeout = int(command[1] or self.timeout)
            self.fed_at = None if command[0] == "V" else time.monotonic()

    def hurry_stop(self) -> None:
        """A stopping Postgres waits for each client of its WAL, a frozen one too, and for its archive."""
        pid, state = postmaster()
        if state != "stopping":
            self.stopping_since = self.shut_down_since = None
            return
        now, stage = time.monotonic(), control_data().get("Database cluster state", "")
        self.stopping_since = self.stopping_since or now
        if stage.startswith("shut down"):
            self.shut_down_since = self.shut_down_since or now
            # The data is complete. Only an asynchronous replica may still lack rows that were acknowledged.
            if now - self.shut_down_since > (3 if self.has_replicas and self.is_synchronous else 15):
                log("Postgres has shut down, and waits no longer for its replicas or its archive")
                os.kill(pid, signal.SIGQUIT)
        elif stage == "in production" and now - self.stopping_since > BEFORE_CHECKPOINT_SECONDS:
            # A sender that is blocked in a write holds up the last checkpoint. Its last words block too, so repeat.
            for sender in self.senders:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(sender, signal.SIGTERM)
                    log("Postgres is stopping, and waits no longer for its replicas")
