"""What an archive holds: its base backups, its timelines, and its unbroken runs of WAL segments."""

import functools
import json
import re

from pgbackrest import PgBackRestError, pgbackrest

SEGMENT = re.compile(r"\d+-(\d+)/[\dA-F]{16}/([\dA-F]{8})([\dA-F]{8})([\dA-F]{8})-[\da-f]{40}(?:\.\w+)?")
HISTORY = re.compile(r"\d+-(\d+)/([\dA-F]{8})\.history")
UNREADABLE = 99


@functools.cache
def fork_of(path: str, _modified: int) -> dict:
    """The last entry of a history file says where its timeline began. A restore puts its time there as the reason."""
    parent, lsn, reason = pgbackrest("repo-get", f"archive/db/{path}").strip().splitlines()[-1].split("\t")
    restored = re.fullmatch(r"restored at (\S+)", reason)
    return {"parent": int(parent), "forkLsn": lsn, "restoredAt": restored and restored[1]}


def runs_of(segments: list[tuple[str, int, int, int]]) -> list[dict]:
    runs = []
    for system, timeline, number, modified in sorted(segments):
        if runs and (runs[-1]["system"], runs[-1]["timeline"]) == (system, timeline) and number <= runs[-1]["last"] + 1:
            runs[-1].update(last=number, archivedAt=modified)
        else:
            runs.append(
                {"system": system, "timeline": timeline, "first": number, "last": number, "archivedAt": modified}
            )
    return runs


def read_catalog() -> dict:
    (stanza,) = json.loads(pgbackrest("info", "--output=json"), strict=False)
    (repository,) = stanza["repo"]
    if repository["status"]["code"] == UNREADABLE:
        raise PgBackRestError(UNREADABLE, f"ERROR: [099]: {repository['status']['message']}")
    databases = {database["id"]: database for database in stanza["db"]}
    systems = {str(number): str(database["system-id"]) for number, database in databases.items()}
    backups = [
        {
            "label": backup["label"],
            "type": backup["type"],
            "system": systems[str(backup["database"]["id"])],
            "postgresVersion": databases[backup["database"]["id"]]["version"],
            "timeline": int(backup["archive"]["start"][:8], 16),
            "startLsn": backup["lsn"]["start"],
            "stopLsn": backup["lsn"]["stop"],
            "stoppedAt": backup["timestamp"]["stop"],
            "storedBytes": backup["info"]["repository"]["delta"],
        }
        for backup in stanza["backup"]
    ]
    segments, timelines = [], []
    for path, entry in json.loads(pgbackrest("repo-ls", "--output=json", "--recurse", "archive/db")).items():
        if (found := SEGMENT.fullmatch(path)) and found[1] in systems:
            timeline, high, low = (int(part, 16) for part in found.groups()[1:])
            segments.append((systems[found[1]], timeline, high * 256 + low, entry["time"]))
        elif (found := HISTORY.fullmatch(path)) and found[1] in systems:
            timelines.append(
                {"system": systems[found[1]], "timeline": int(found[2], 16), **fork_of(path, entry["time"])}
            )
    return {"backups": backups, "timelines": timelines, "runs": runs_of(segments)}
