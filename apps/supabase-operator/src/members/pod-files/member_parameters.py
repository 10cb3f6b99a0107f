"""Postgres' settings. Each is tried on the image's own Postgres before the running one sees it."""

import contextlib
import json
import os
import re
import shutil
import subprocess

import psycopg2
from member_cluster import Config
from member_data import CONTROL_FILE, control_data
from member_pod import DATA, POSTGRES, RUN, log, write_if_changed
from member_postgres import PARAMETERS_FILE, connect, query

ACCEPTED_FILE = DATA / "parameters.json"
ALTERED_FILE = DATA / "postgresql.auto.conf"
TRIAL_FOLDER = RUN / "trial"

# A replica cannot replay with less of these than its primary has, so Patroni gives all members one value.
# Each has its name in pg_controldata, and the least that Patroni allows.
SHARED = {
    "max_connections": ("max_connections setting", 25),
    "max_worker_processes": ("max_worker_processes setting", 2),
    "max_prepared_transactions": ("max_prepared_xacts setting", 0),
    "max_locks_per_transaction": ("max_locks_per_xact setting", 32),
    "track_commit_timestamp": ("track_commit_timestamp setting", None),
}
LARGEST_SHARE_OF_MEMORY = 0.8


def show(name: str, parameters: dict[str, str]) -> subprocess.CompletedProcess:
    """For `shared_memory_size`, Postgres loads its libraries and makes nearly every check of a real start."""
    (TRIAL_FOLDER / "global").mkdir(parents=True, exist_ok=True)
    TRIAL_FOLDER.chmod(0o700)
    shutil.copyfile(DATA / "PG_VERSION", TRIAL_FOLDER / "PG_VERSION")
    shutil.copyfile(CONTROL_FILE, TRIAL_FOLDER / "global/pg_control")
    own = {"config_file": RUN / "defaults.conf", "data_directory": TRIAL_FOLDER, "lc_messages": "C"}
    plain_log = {"log_line_prefix": "", "log_error_verbosity": "default", "log_destination": "stderr"}
    # Postgres checks every value that it is given, and keeps the last.
    pairs = [*parameters.items(), *own.items(), *plain_log.items()]
    options = [part for pair in pairs for part in ("-c", "{}={}".format(*pair))]
    command = [POSTGRES, "-C", name, "-D", TRIAL_FOLDER, *options]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)


def start_problem(parameters: dict[str, str]) -> str | None:
    for name, (_, least) in SHARED.items():
        value = parameters.get(name)
        if value is not None and least is not None and not (re.fullmatch(r"0|[1-9]\d*", value) and int(value) >= least):
            return f"must be a whole number, at least {least}"
    trial = show("shared_memory_size", parameters)
    if trial.returncode != 0:
        said = re.findall(r"(?:FATAL|DETAIL|HINT): +(.*)", trial.stderr) or trial.stderr.splitlines()[-1:]
        return " ".join(said)[:300] or "Postgres does not start with it"
    needed, limit = int(trial.stdout), int(os.environ["MEMORY_LIMIT"]) >> 20
    if needed > LARGEST_SHARE_OF_MEMORY * limit:
        return f"Postgres would need {needed} MiB of shared memory, and the pod may use {limit} MiB in all"
    return None


def extension_problem(name: str, value: str) -> str | None:
    """At a start, Postgres only warns of a bad value for an extension. A running one says so in an error."""
    try:
        with contextlib.closing(connect()) as connection:
            query(connection, "select set_config(%s, %s, true)", name, value)
    except psycopg2.Error as error:
        if error.pgcode in ("22023", "42602"):
            return error.diag.message_primary
    return None


def sift(wanted: dict[str, str], given: dict[str, str], earlier: dict[str, str]) -> tuple[dict, dict]:
    """Splits `wanted` into what Postgres starts with, beside `given`, and the reasons for the rest."""
    refused = {name: why for name, value in wanted.items() if "." in name and (why := extension_problem(name, value))}
    rest = {name: value for name, value in wanted.items() if name not in refused}
    if not rest or not start_problem(given | rest):
        return rest, refused
    # What has not changed goes first, so that a new value takes the blame. One value may also need another.
    accepted: dict[str, str] = {}
    waiting = sorted(rest, key=lambda name: rest[name] != earlier.get(name))
    while waiting:
        problems = {}
        for name in waiting:
            if why := start_problem(given | accepted | {name: rest[name]}):
                problems[name] = why
            else:
                accepted[name] = rest[name]
        if len(problems) == len(waiting):
            return accepted, refused | problems
        waiting = list(problems)
    return accepted, refused


def with_image_libraries(wanted: dict[str, str]) -> dict[str, str]:
    """Supabase's extensions need what the image preloads, so the user's libraries are added to those."""
    name = "shared_preload_libraries"
    if name not in wanted:
        return wanted
    libraries = (library.strip() for library in f"{show(name, {}).stdout},{wanted[name]}".split(","))
    return wanted | {name: ", ".join(dict.fromkeys(filter(None, libraries)))}


def clean_altered(accepted: dict[str, str], reserved: str) -> bool:
    """ALTER SYSTEM reaches one member, and wins over every file. What it must not decide is taken out again."""
    lines = ALTERED_FILE.read_text().splitlines() if ALTERED_FILE.exists() else []
    matches = {line: re.fullmatch(r"([\w.$]+) = '(.*)'", line) for line in lines}
    altered = {found[1].lower(): re.sub(r"(['\\])\1", r"\1", found[2]) for found in matches.values() if found}
    if not altered or start_problem(accepted):
        return False
    taken = {name for name in altered if name in accepted or name in SHARED or re.fullmatch(reserved, name)}
    _, refused = sift({name: value for name, value in altered.items() if name not in taken}, accepted, {})
    refused |= dict.fromkeys(taken, "the operator or database.parameters decides it")
    for name, why in refused.items():
        log(f"undoing ALTER SYSTEM SET {name}: {why}")
    kept = [line for line, found in matches.items() if not found or found[1].lower() not in refused]
    return bool(refused) and write_if_changed(ALTERED_FILE, "\n".join([*kept, ""]))


def quoted(value: str) -> str:
    return "'" + re.sub(r"(['\\])", r"\1\1", value) + "'"


class Parameters:
    def __init__(self) -> None:
        self.revision: str | None = None
        self.accepted: dict[str, str] = {}
        self.refused: dict[str, str] = {}
        self.altered_at: int | None = None

    def apply(self, config: Config) -> bool:
        """Returns whether Postgres needs a reload."""
        wanted = config.settings["parameters"]
        changed = wanted["revision"] != self.revision and self.take(wanted["values"], inherited(config))
        altered_at = ALTERED_FILE.stat().st_mtime_ns if ALTERED_FILE.exists() else None
        if (wanted["revision"], altered_at) != (self.revision, self.altered_at):
            changed |= clean_altered(self.accepted, wanted["reserved"])
        self.revision, self.altered_at = wanted["revision"], altered_at
        return changed

    def take(self, wanted: dict[str, str], given: dict[str, str]) -> bool:
        earlier = json.loads(ACCEPTED_FILE.read_text()) if ACCEPTED_FILE.exists() else {}
        accepted, self.refused = sift(with_image_libraries(wanted), given, earlier)
        # A mistake in a value changes nothing, so the last good one holds.
        kept, _ = sift({name: earlier[name] for name in self.refused if name in earlier}, given | accepted, {})
        self.accepted = accepted | kept
        for name, why in self.refused.items():
            log(f"refusing the parameter {name}: {why}")
        write_if_changed(ACCEPTED_FILE, json.dumps(self.accepted))
        lines = (f"{name} = {quoted(value)}\n" for name, value in sorted(self.accepted.items()) if name not in SHARED)
        return write_if_changed(PARAMETERS_FILE, "".join(lines))

    def patroni_config(self, config: Config, decides: bool) -> dict:
        """The operator's settings for Patroni with the shared parameters, which only one member `decides`."""
        published = config.patroni.get("postgresql", {}).get("parameters", {})
        defaults = inherited(config)
        chosen = defaults | (self.accepted if decides or not published else published)
        wanted = config.settings["patroni"]
        parameters = wanted["postgresql"]["parameters"] | {name: chosen[name] for name in SHARED}
        return wanted | {"inherited": defaults, "postgresql": wanted["postgresql"] | {"parameters": parameters}}


def inherited(config: Config) -> dict[str, str]:
    """The shared parameters that the data had before Patroni, from its image or from ALTER SYSTEM."""
    if "inherited" in config.patroni:
        return config.patroni["inherited"]
    control = control_data()
    return {
        name: control[line] if least is None else str(max(int(control[line]), least))
        for name, (line, least) in SHARED.items()
    }
