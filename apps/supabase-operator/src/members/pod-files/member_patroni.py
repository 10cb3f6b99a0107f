"""Patroni's process, and the settings that differ between members."""

import base64
import json
import signal
import subprocess
import time
from http.client import HTTPConnection, HTTPException

from member_cluster import ROLE_LABEL, SCOPE_LABEL
from member_data import AHEAD
from member_pod import (
    ADDRESS,
    DATA,
    FILES,
    IMAGE_CONFIG,
    MODE,
    NAME,
    NAMESPACE,
    PATRONI_PORT,
    POSTGRES,
    POSTGRES_PORT,
    RUN,
    SCOPE,
    SOCKETS,
    SUPERUSER,
    Secrets,
    log,
    write_if_changed,
)
from member_postgres import ACCESS_RULES, BASE_CONFIG
from member_watchdog import DEVICE

CONFIG_FILE = RUN / "patroni.yaml"
HOST = f"[{ADDRESS}]" if ":" in ADDRESS else ADDRESS
SILENT_SECONDS = 30


def local_config(secrets: Secrets) -> dict:
    """It has no section `bootstrap`, so Patroni never makes a new database."""
    return {
        "scope": SCOPE,
        "name": NAME,
        "log": {"deduplicate_heartbeat_logs": True, "traceback_level": "DEBUG"},
        "restapi": {
            "listen": f"*:{PATRONI_PORT}",
            "connect_address": f"{HOST}:{PATRONI_PORT}",
            "authentication": {"username": "patroni", "password": secrets.patroni_password},
        },
        "kubernetes": {
            "namespace": NAMESPACE,
            "labels": {},
            "scope_label": SCOPE_LABEL,
            "role_label": ROLE_LABEL,
            "leader_label_value": "private" if MODE == "private" else "primary",
        },
        "postgresql": {
            "listen": f"*:{POSTGRES_PORT}",
            "connect_address": f"{HOST}:{POSTGRES_PORT}",
            "data_dir": str(DATA),
            "custom_conf": str(BASE_CONFIG),
            "pgpass": str(RUN / "pgpass"),
            "use_unix_socket": True,
            "use_unix_socket_repl": True,
            "bin_name": {"postgres": str(POSTGRES), "pg_rewind": str(FILES / "guard-rewind.sh")},
            "pre_promote": f"sh {FILES}/before-promotion.sh",
            "basebackup": [{"checkpoint": "fast"}, "no-manifest"],
            "authentication": {
                "superuser": {"username": SUPERUSER, "password": secrets.password},
                # Patroni logs in as this role before the bootstrap has made any other.
                "replication": {"username": SUPERUSER, "password": secrets.password},
            },
            "parameters": {
                "hba_file": str(ACCESS_RULES),
                "ident_file": str(IMAGE_CONFIG / "pg_ident.conf"),
                "unix_socket_directories": SOCKETS,
                **({"cron.launch_active_jobs": "off"} if MODE == "private" else {}),
            },
        },
        # This driver writes to a file what the other does with ioctl, so the agent can play the device.
        "watchdog": {"mode": "required", "driver": "testing", "device": str(DEVICE), "safety_margin": 3},
        "tags": {"nostream": bool(AHEAD)},
    }


class Patroni:
    def __init__(self) -> None:
        self.process: subprocess.Popen | None = None
        self.password = ""
        self.status: dict = {}
        self.answered_at = 0.0
        self.needs_reload = False

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def configure(self, secrets: Secrets) -> None:
        self.password = secrets.patroni_password
        self.needs_reload |= write_if_changed(CONFIG_FILE, json.dumps(local_config(secrets), ensure_ascii=False))

    def start(self) -> None:
        self.process = subprocess.Popen(["/tools/bin/python3", FILES / "member_run_patroni.py", CONFIG_FILE])
        self.status, self.answered_at, self.needs_reload = {}, time.monotonic(), False

    def reload_if_needed(self) -> None:
        """Patroni then reloads Postgres too. Until it first answers, the signal would end it."""
        if self.needs_reload and self.status:
            self.process.send_signal(signal.SIGHUP)
            self.needs_reload = False

    def call(self, method: str, path: str, body: dict | None = None, timeout: int = 2) -> bytes:
        login = base64.b64encode(f"patroni:{self.password}".encode()).decode()
        connection = HTTPConnection(ADDRESS, PATRONI_PORT, timeout=timeout)
        try:
            connection.request(method, path, body and json.dumps(body), {"Authorization": f"Basic {login}"})
            return connection.getresponse().read()
        finally:
            connection.close()

    def poll(self, may_be_killed: bool) -> None:
        """A Patroni that is started again takes over the running Postgres."""
        try:
            self.status = json.loads(self.call("GET", "/patroni"))
            self.answered_at = time.monotonic()
        except (OSError, HTTPException, ValueError):
            if may_be_killed and self.status and time.monotonic() - self.answered_at > SILENT_SECONDS:
                log("Patroni does not answer, so it is started again")
                self.process.kill()
