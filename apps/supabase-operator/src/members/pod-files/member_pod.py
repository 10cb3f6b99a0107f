"""What a member's pod is given: its name, its folders and its secrets."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

NAME = os.environ["POD_NAME"]
NAMESPACE = os.environ["POD_NAMESPACE"]
ADDRESS = os.environ["POD_IP"]
SCOPE = os.environ["MEMBER_SCOPE"]
MODE = os.environ["MEMBER_MODE"]

DATA = Path(os.environ["PGDATA"])
SOCKETS = os.environ["PGHOST"]
FILES = Path("/etc/member")
POSTGRES = FILES / "guard-postgres.sh"
IMAGE_CONFIG = Path("/etc/postgresql")
# In memory, since it holds the password and the TLS key.
RUN = Path("/run/member")

SUPERUSER = "supabase_admin"
POSTGRES_PORT = 5432
TLS_ONLY_PORT = 5433
PATRONI_PORT = 8008
AGENT_PORT = 8009


@dataclass(frozen=True)
class Secrets:
    revision: str
    password: str
    initdb_password: str
    patroni_password: str
    certificate: str
    key: str


def read_secrets() -> Secrets:
    """The kubelet replaces all files at once, by moving one link."""
    folder = Path("/etc/member-secrets/..data").resolve()
    names = ("revision", "postgres-password", "initdb-password", "patroni-password", "tls.crt", "tls.key")
    return Secrets(*((folder / name).read_bytes().decode() for name in names))


def write_if_changed(path: Path, text: str) -> bool:
    if path.exists() and path.read_bytes() == text.encode():
        return False
    draft = path.with_name(f"{path.name}.new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    return True


def log(message: str) -> None:
    print(f"agent: {message}", file=sys.stderr, flush=True)


def end_container(reason: str) -> None:
    """The container's first process ends with this one, and the kernel then kills all others, frozen or not."""
    log(reason)
    os._exit(1)
