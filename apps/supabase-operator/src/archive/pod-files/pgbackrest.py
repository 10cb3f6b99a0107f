"""Runs pgBackRest on the archive that the mounted Secret names."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

SETTINGS = Path(os.environ.get("ARCHIVE_SETTINGS", "/etc/archive"))
TOOLS = Path(sys.prefix, "bin")
SCRATCH = Path(os.environ.get("TMPDIR", "/tmp"))

# pgBackRest's exit codes.
NOT_FOUND = 1
STANZA_MISMATCH = 28
DUPLICATE_SEGMENT = 45


class PgBackRestError(Exception):
    def __init__(self, code: int, log: str) -> None:
        # Later lines quote whole requests. What was decrypted with a wrong key is quoted too.
        found = re.search(r"ERROR: \[\d+\]: (.*)(\n\s+(?:repo1|\S+Error): .*)?", log)
        cause = re.sub(r"[^!-~]+", " ", "".join(found.groups(""))) if found else f"exit code {code}"
        super().__init__(f"pgBackRest: {cause[:400]}")
        self.code = code


def read_settings() -> dict:
    """The kubelet keeps the file current, so it is read for each use. It is missing until the Secret is made."""
    try:
        return json.loads((SETTINGS / "archive.json").read_text())
    except FileNotFoundError:
        return {}


def command(*arguments: str) -> list[str]:
    return [str(TOOLS / "pgbackrest"), f"--config={SETTINGS}/pgbackrest.conf", "--stanza=db", *arguments]


def pgbackrest(*arguments: str) -> str:
    done = subprocess.run(command(*arguments), input="", capture_output=True, errors="replace", check=False)
    if done.returncode != 0:
        raise PgBackRestError(done.returncode, done.stderr + done.stdout)
    return done.stdout
