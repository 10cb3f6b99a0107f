"""Runs a member: decides whether Patroni may start on this volume, tends what Patroni leaves open, and reports.

Nothing here needs the operator, and a running member does not need the API server.
"""

import contextlib
import json
import os
import signal
import threading
import time
from collections.abc import Callable

import archiver
import member_cluster as cluster
import member_data as data
import member_loading
from member_cluster import Config, ConfigWatch
from member_endpoints import serve, serve_agent
from member_parameters import Parameters
from member_patroni import Patroni
from member_pod import MODE, NAME, TLS_ONLY_PORT, end_container, log, read_secrets
from member_postgres import BASE_CONFIG, Sample, Session, write_server_files
from member_primary import Bootstrap, Primary, successor, well_replicas
from member_replica import Replica
from member_restarts import Restarts
from member_tls_port import TlsOnly
from member_watchdog import Watchdog

STALE_SECONDS = 15
SWITCHOVER_SECONDS = 20
# A turn of the loop is slow while it tries many parameters.
SLOW_TURN_SECONDS = 60
HUNG_TURN_SECONDS = 300


class Agent:
    def __init__(self) -> None:
        self.watch = ConfigWatch()
        self.watchdog = Watchdog()
        self.session = Session()
        self.patroni = Patroni()
        self.parameters = Parameters()
        self.bootstrap = Bootstrap()
        self.restarts = Restarts(self.session, self.patroni)
        self.duties: Primary | Replica | None = None
        self.secrets = read_secrets()
        self.sample: Sample | None = None
        self.sampled_at = self.polled_at = self.nudged_at = self.started_at = 0.0
        self.has_joined = False
        self.refuses_data = False
        self.reported: dict | None = None
        self.last_errors: dict[str, str] = {}

    def is_ready(self) -> bool:
        """A replica stays ready while it has no primary, so that the Service leads to it as soon as it is promoted."""
        is_fresh = time.monotonic() - self.sampled_at < SLOW_TURN_SECONDS
        is_fresh &= self.polled_at - self.patroni.answered_at < STALE_SECONDS
        return self.has_joined and self.sample is not None and is_fresh and not data.AHEAD

    def is_alive(self) -> bool:
        """Before the member has joined, a turn of the loop may be a first start or the removal of a large folder."""
        return not self.has_joined or time.monotonic() - self.sampled_at < HUNG_TURN_SECONDS

    def tick(self, config: Config) -> None:
        steps = [self.refresh_files, self.observe, self.tend_patroni, self.tend_parameters, self.tend_role, self.report]
        for step in steps:
            self.attempt(step, config)

    def attempt(self, step: Callable[[Config], None], config: Config) -> None:
        """The API server, Postgres and Patroni may each be away, and one step's failure must not hold up the others."""
        try:
            step(config)
            self.last_errors.pop(step.__name__, None)
        except Exception as error:
            if self.last_errors.get(step.__name__) != repr(error):
                log(f"{step.__name__} failed: {error!r}")
            self.last_errors[step.__name__] = repr(error)

    def refresh_files(self, config: Config) -> None:
        self.watchdog.has_replicas = config.settings["members"] > 1
        self.watchdog.is_synchronous = config.settings["synchronous"]
        self.secrets = read_secrets()
        self.patroni.needs_reload |= write_server_files(self.secrets)
        self.patroni.configure(self.secrets)
        # The kubelet takes a minute to notice a Secret's change, unless the pod changes too.
        if self.secrets.revision != config.settings["secretsRevision"] and time.monotonic() - self.nudged_at > 2:
            self.nudged_at = time.monotonic()
            cluster.patch_metadata(f"pods/{NAME}", annotations={"supacontrol.io/refresh": str(int(time.time()))})

    def observe(self, _: Config) -> None:
        earlier = self.sample
        self.sample = self.session.sample() if data.postmaster()[0] else None
        now = self.sampled_at = time.monotonic()
        if self.sample:
            self.watchdog.senders = [sender.pid for sender in self.sample.senders]
        if self.watchdog.has_replicas and now - (self.session.hangs_since or now) > STALE_SECONDS:
            end_container("Postgres takes no connections, and does not refuse them either")
        is_due = now - self.polled_at > 3 or not self.patroni.status or self.restarts.pending or not earlier
        if self.patroni.is_running and is_due:
            self.polled_at = now
            self.patroni.poll(may_be_killed=self.sample is not None)
            if self.sample:
                self.restarts.observe(self.sample)

    def tend_patroni(self, config: Config) -> None:
        if self.patroni.is_running:
            is_empty = not self.sample and not data.system_identifier()
            self.refuses_data = is_empty and config.settings["primary"] == NAME and not cluster.other_primary()
            self.patroni.reload_if_needed()
        elif time.monotonic() - self.started_at > 3 and (data.postmaster()[0] or self.prepare(config)):
            self.started_at = time.monotonic()
            self.patroni.start()

    def prepare(self, config: Config) -> bool:
        """Returns whether Patroni may start. No Postgres runs here."""
        cluster.forget_former_address()
        expected, is_first = config.system_identifier, config.settings["primary"] == NAME
        if not expected and is_first:
            data.initialize(self.secrets)
        found = data.system_identifier()
        if not found or (expected and found != expected):
            cluster.release_own_lock()
            may_clone = not found and cluster.other_primary() is not None
            self.refuses_data = bool(expected) and (bool(found) or (is_first and not may_clone))
            if may_clone:
                data.wipe()
            return may_clone
        self.refuses_data = False
        # Until there has been a leader, Patroni knows nothing of who has the newest rows.
        lock = cluster.annotations_of("leader")
        if not is_first and "acquireTime" not in lock:
            return False
        data.take_over(BASE_CONFIG)
        self.parameters.apply(config)
        self.watch.publish(config, self.parameters.patroni_config(config, decides=is_first))
        # The holder of the lock is promoted unchecked, though its volume may now be an old snapshot. Without the lock
        # it is compared with the others. An asynchronous one keeps it if it can: a failover may lose its last rows.
        has_replicas = config.settings["members"] > 1
        lacks_wal = data.note_missing_wal(int(lock.get("optime", 0)) if has_replicas and not data.is_standby() else 0)
        if has_replicas and (config.settings["synchronous"] or lacks_wal or data.newest_timeline() < config.timeline):
            cluster.release_own_lock()
        return True

    def tend_parameters(self, config: Config) -> None:
        if not self.patroni.is_running or not data.system_identifier():
            self.parameters.revision = None
            return
        # While Postgres is down, Patroni may be rewriting its folder.
        if self.sample or self.patroni.status.get("state") == "start failed":
            self.patroni.needs_reload |= self.parameters.apply(config)
        if self.parameters.revision == config.settings["parameters"]["revision"]:
            decides = self.sample.is_primary if self.sample else config.settings["primary"] == NAME
            self.watch.publish(config, self.parameters.patroni_config(config, decides))
        if self.sample:
            self.restarts.tend(self.sample, config.settings)

    def tend_role(self, config: Config) -> None:
        if self.sample and self.sample.is_primary:
            self.duties = self.duties if isinstance(self.duties, Primary) else Primary(self.session)
            self.bootstrap.tend(self.secrets, config.settings["jwtExpirySeconds"])
            self.has_joined |= self.bootstrap.done_with is not None
            self.duties.tend(self.sample, config.settings)
        elif self.patroni.is_running and data.system_identifier():
            self.duties = self.duties if isinstance(self.duties, Replica) else Replica(self.session)
            self.has_joined |= bool(self.sample and self.sample.is_streaming)
            if self.duties.needs_clone(self.sample, self.patroni.process.pid, self.secrets.password):
                log("this replica makes no progress, so it is cloned again")
                self.duties, self.has_joined = None, False
                self.stop_patroni()
                data.wipe()
        else:
            self.duties = None

    def report(self, _: Config) -> None:
        """Holds nothing that moves by itself, since each change wakes the operator."""
        sample, parameters = self.sample, self.parameters
        state = "stopped" if self.refuses_data or not self.patroni.is_running else "starting"
        report = {
            "role": sample and ("primary" if sample.is_primary else "replica"),
            "state": ("streaming" if sample.is_streaming else "running") if sample else state,
            "systemIdentifier": data.system_identifier() if sample else None,
            "version": sample and sample.version,
            "isAhead": bool(data.AHEAD),
            "refusesData": self.refuses_data,
            "problem": self.bootstrap.problem if sample and sample.is_primary else None,
            "parameters": {
                "revision": parameters.revision,
                "refused": parameters.refused,
                "pending": self.restarts.pending,
            },
        }
        if report != self.reported:
            cluster.patch_metadata(f"pods/{NAME}", annotations={cluster.REPORT: json.dumps(report)})
            self.reported = report

    def switch_over(self, config: Config) -> None:
        """A named successor takes over even if another replica is away, which an election would wait for."""
        deadline = time.monotonic() + SWITCHOVER_SECONDS
        while True:
            sample = self.patroni.is_running and self.session.sample()
            replicas = sample and sample.is_primary and well_replicas(sample, cluster.peers())
            if not replicas or time.monotonic() > deadline:
                return
            if candidate := successor(replicas, config.settings):
                break
            time.sleep(0.5)
        cluster.request_switchover(candidate)
        deadline = time.monotonic() + SWITCHOVER_SECONDS
        # Patroni clears the request once it is carried out or refused.
        while time.monotonic() < deadline and "member" in cluster.annotations_of("failover"):
            time.sleep(0.25)

    def stop_patroni(self) -> None:
        """Patroni stops Postgres and gives up its lock. If it hangs, Postgres is stopped without it."""
        began = time.monotonic()
        if self.patroni.is_running:
            self.patroni.process.terminate()
        while True:
            (pid, state), waited = data.postmaster(), time.monotonic() - began
            if not pid and (not self.patroni.is_running or waited > 15):
                break
            if pid and (waited > 90 or (state != "stopping" and (waited > 10 or not self.patroni.is_running))):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGQUIT if waited > 90 else signal.SIGINT)
            time.sleep(0.1)
        if self.patroni.is_running:
            self.patroni.process.kill()
            self.patroni.process.wait()

    def run(self, stopping: threading.Event) -> None:
        serve_agent(self.is_ready, self.is_alive)
        serve(TLS_ONLY_PORT, TlsOnly)
        archiver.start()
        began = time.monotonic()
        while not stopping.wait(0.25 if not self.has_joined and time.monotonic() - began < 20 else 1):
            if self.watch.latest:
                self.tick(self.watch.latest)
        if self.watchdog.has_replicas:
            self.attempt(self.switch_over, self.watch.latest)
        self.stop_patroni()


def main() -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    threading.stack_size(512 * 1024)
    if MODE == "loading":
        member_loading.run(stopping)
    else:
        Agent().run(stopping)


if __name__ == "__main__":
    main()
