"""Postgres' archive_command, on every member. pgBackRest takes no backup unless that command has its name in it."""

import json
import os
import shutil
import socket
import sys
import time
from pathlib import Path

from pgbackrest import DUPLICATE_SEGMENT, NOT_FOUND, SCRATCH, PgBackRestError, pgbackrest, read_settings

SEGMENT_BYTES = 16 * 2**20
LAST_ERROR = SCRATCH / "archive-error"
DROPPED = SCRATCH / "archive-dropped"


def waiting(wal: Path) -> list[Path]:
    return sorted(wal.glob("archive_status/*.ready"))


def refuse_second_history(file: Path) -> None:
    """pgBackRest would replace a history file, and so cut off the timeline that the archive has under that number."""
    copy = SCRATCH / f"{file.name}.{os.getpid()}"
    try:
        pgbackrest("archive-get", f"--pg1-path={file.parents[1]}", file.name, str(copy))
        if copy.read_bytes() != file.read_bytes():
            raise OSError(f"The archive has another timeline {int(file.stem, 16)}, as after a return to a snapshot.")
    except PgBackRestError as error:
        if error.code != NOT_FOUND:
            raise
    finally:
        copy.unlink(missing_ok=True)


def push(file: Path) -> None:
    if file.suffix == ".history":
        refuse_second_history(file)
    try:
        pgbackrest("archive-push", f"--pg1-path={file.parents[1]}", str(file))
    except PgBackRestError as error:
        # After a failover the archive has the old primary's copy, which may differ in bytes that hold no record.
        is_inherited = any(history.name[:8] > file.name[:8] for history in file.parent.glob("*.history"))
        if error.code != DUPLICATE_SEGMENT or not is_inherited:
            raise


def primary_is_past(file: Path) -> bool:
    (stanza,) = json.loads(pgbackrest("info", "--output=json"))
    return any((archive["max"] or "") >= file.name[:24] for archive in stanza["archive"][-1:])


def archive(file: Path, settings: dict) -> bool:
    """A replica keeps each segment until the archive has it, so that a failover leaves no hole.

    It pushes only what the primary has passed. Then pgBackRest finds the segment there, or fills a hole.
    """
    if not settings:
        raise OSError("The pod has no settings for the archive yet.")
    try:
        # pgBackRest would try again until its timeout, and Postgres waits for this command when it shuts down.
        socket.create_connection((settings["host"], settings["port"]), timeout=2).close()
    except OSError as error:
        raise OSError("The repository server cannot be reached.") from error
    if (file.parents[1] / "standby.signal").exists() and file.suffix != ".history":
        if not primary_is_past(file):
            return False
        try:
            push(file)
        except PgBackRestError as error:
            if error.code != DUPLICATE_SEGMENT:
                raise
    else:
        push(file)
    return True


def dropped() -> dict | None:
    """When the first segment was dropped since the last base backup, and which was the last."""
    try:
        return json.loads(DROPPED.read_text())
    except FileNotFoundError:
        return None


def note_dropped(file: Path) -> None:
    draft = DROPPED.with_suffix(".new")
    draft.write_text(json.dumps({"since": time.time(), **(dropped() or {}), "last": file.name}))
    draft.replace(DROPPED)


def main(file: Path) -> int:
    settings = read_settings()
    # A promoted replica repeats a partial segment at the start of its new timeline.
    if settings.get("enabled") is False or file.suffix == ".partial":
        return 0
    # A full volume would stop the database, which is worse than a hole in its archive.
    is_overrun = len(waiting(file.parent)) * SEGMENT_BYTES > settings.get("maxQueueBytes", 2**30)
    if not is_overrun:
        try:
            is_archived = archive(file, settings)
            LAST_ERROR.unlink(missing_ok=True)
        except (OSError, PgBackRestError) as error:
            is_archived = False
            print(error, file=sys.stderr)
            LAST_ERROR.write_text(str(error))
        if is_archived or shutil.disk_usage(file.parent).free > 8 * SEGMENT_BYTES:
            return 0 if is_archived else 1
    print(f"{file.name} is dropped without being archived, to keep the volume from filling.", file=sys.stderr)
    note_dropped(file)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(os.getcwd(), sys.argv[1])))
