"""Postgres' data folder: whose it is, where its history stands, and its first start."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from member_pod import DATA, IMAGE_CONFIG, NAME, POSTGRES, RUN, SUPERUSER, Secrets, end_container, log, write_if_changed

CONTROL_FILE = DATA / "global/pg_control"
WAL = DATA / "pg_wal"
# Outside the data folder, which initdb wants empty.
UNFINISHED = Path("/var/lib/member/never-served")
# guard-postgres.sh reads it.
LACKS_WAL = RUN / "lacks-wal"


class Mark:
    """A file in the data folder. A clone copies its source's, so it names the member that it is about."""

    def __init__(self, name: str) -> None:
        self.path = DATA / name

    def __bool__(self) -> bool:
        return self.path.exists() and self.path.read_text().strip() == NAME

    def set(self) -> None:
        write_if_changed(self.path, f"{NAME}\n")

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)


# guard-rewind.sh reads both.
AHEAD = Mark("ahead-of-primary")
WAS_PRIMARY = Mark("was-primary")


def system_identifier() -> str | None:
    """The control file begins with it."""
    try:
        with CONTROL_FILE.open("rb") as file:
            return str(int.from_bytes(file.read(8), sys.byteorder) or "") or None
    except FileNotFoundError:
        return None


def control_data() -> dict[str, str]:
    env = {**os.environ, "LC_ALL": "C"}
    lines = subprocess.run(["pg_controldata", DATA], env=env, capture_output=True, text=True).stdout.splitlines()
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def postmaster() -> tuple[int | None, str]:
    """Its process id, and `starting`, `ready`, `standby` or `stopping`, as it has noted them."""
    try:
        lines = (DATA / "postmaster.pid").read_text().splitlines()
        os.kill(abs(int(lines[0])), 0)
        return abs(int(lines[0])), lines[7].strip() if len(lines) > 7 else "starting"
    except (OSError, ValueError, IndexError):
        return None, "stopped"


def is_standby() -> bool:
    return (DATA / "standby.signal").exists() or (DATA / "backup_label").exists()


def parse_lsn(text: str) -> int:
    high, low = text.split("/")
    return int(high, 16) << 32 | int(low, 16)


def parse_history(text: str) -> list[tuple[int, int]]:
    """Each earlier timeline, and the position at which it was left."""
    rows = (line.split() for line in text.splitlines() if line.strip() and not line.startswith("#"))
    return [(int(timeline), parse_lsn(lsn)) for timeline, lsn, *_ in rows]


def history_of(timeline: int) -> list[tuple[int, int]]:
    path = WAL / f"{timeline:08X}.history"
    return parse_history(path.read_text()) if path.exists() else []


def replayed_to() -> tuple[int, int]:
    """The timeline and the position that the data files have reached, at the least."""
    control = control_data()
    return max(
        (int(control["Latest checkpoint's TimeLineID"]), parse_lsn(control["Latest checkpoint location"])),
        (int(control["Min recovery ending loc's timeline"]), parse_lsn(control["Minimum recovery ending location"])),
    )


def newest_timeline() -> int:
    return max((int(path.stem, 16) for path in WAL.glob("*.history")), default=1)


def note_missing_wal(position: int) -> bool:
    """Whether a former primary's WAL ends before a position that the database is known to have reached."""
    control = control_data()
    start, timeline = control["Latest checkpoint location"], control["Latest checkpoint's TimeLineID"]
    end = f"{position >> 32:X}/{position & 0xFFFFFFFF:X}"
    read = ["pg_waldump", "--quiet", f"--path={WAL}", f"--timeline={timeline}", f"--start={start}", f"--end={end}"]
    is_crashed = not control["Database cluster state"].startswith("shut down")
    lacks = is_crashed and parse_lsn(start) < position and subprocess.run(read, capture_output=True).returncode != 0
    if lacks:
        LACKS_WAL.touch()
    else:
        LACKS_WAL.unlink(missing_ok=True)
    return lacks


def wipe() -> None:
    """The control file goes first, so that what an interruption leaves is never taken for a database."""
    CONTROL_FILE.unlink(missing_ok=True)
    for path in DATA.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def initialize(secrets: Secrets) -> None:
    """Has the image's entrypoint make the database. It would never finish a first start that was cut off."""
    if UNFINISHED.exists():
        wipe()
    elif (DATA / "PG_VERSION").exists():
        return
    elif UNFINISHED.parent.is_dir() and not any(DATA.iterdir()):
        write_if_changed(UNFINISHED, "")
    log("first start")
    # The image pastes this password into SQL, so it gets a plain one, which the bootstrap replaces.
    env = {"POSTGRES_PASSWORD": secrets.initdb_password, **os.environ}
    options = ["-c", f"config_file={IMAGE_CONFIG}/postgresql.conf", "-c", "listen_addresses="]
    entrypoint = subprocess.Popen(["docker-entrypoint.sh", "postgres", *options], env=env)
    # The entrypoint runs a server of its own for its scripts. When it is done, it becomes the server itself.
    while postmaster() != (entrypoint.pid, "ready"):
        if entrypoint.poll() is not None:
            end_container(f"the image's first start ended with the status {entrypoint.returncode}")
        time.sleep(0.05)
    entrypoint.send_signal(signal.SIGINT)
    entrypoint.wait()
    UNFINISHED.unlink(missing_ok=True)


def take_over(base_config: Path) -> None:
    """Readies data that something other than Patroni may have run last."""
    UNFINISHED.unlink(missing_ok=True)
    # Earlier versions left this mark empty.
    if AHEAD.path.exists() and AHEAD.path.stat().st_size == 0:
        AHEAD.set()
    if is_standby():
        return
    WAS_PRIMARY.set()
    # Patroni recovers from a crash with this file before it has written its own.
    write_if_changed(DATA / "postgresql.conf", f"include '{base_config}'\n")
    # Patroni starts a primary as a standby first. Postgres refuses that after a load that wrote no WAL, and a standby
    # refuses serializable transactions, which a project may have made the default for Patroni's sessions too.
    if not (DATA / "patroni.dynamic.json").exists() or control_data().get("wal_level setting") == "minimal":
        settings = ["--wal_level=logical", "--max_replication_slots=24", "--default_transaction_read_only=off"]
        # Without this, its last checkpoint would remove the segments of a restore that are not in the archive yet.
        settings.append("--archive_mode=on")
        statement = f"alter role {SUPERUSER} set default_transaction_isolation = 'read committed'\n"
        command = [POSTGRES, "--single", "-D", DATA, *settings, "template1"]
        subprocess.run(command, input=statement.encode(), stdout=subprocess.DEVNULL)
