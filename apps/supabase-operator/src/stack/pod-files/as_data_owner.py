"""Runs its arguments as the user that owns Postgres' data, whose id differs between the image's versions."""

import os
import pwd
import sys
from pathlib import Path

DATA = Path(os.environ["PGDATA"])
SOCKETS = Path("/var/run/postgresql")
FOLDERS = [DATA, SOCKETS, Path("/var/lib/member")]


def hand_over(folder: Path, user: pwd.struct_passwd) -> None:
    paths = [parent / name for parent, folders, files in folder.walk() for name in folders + files]
    for path in [folder, *paths]:
        if path.lstat().st_uid != user.pw_uid:
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)


if __name__ == "__main__":
    if os.getuid() == 0:
        owner = pwd.getpwnam("postgres")
        for existing in filter(Path.is_dir, FOLDERS):
            hand_over(existing, owner)
        os.setgroups([])
        os.setgid(owner.pw_gid)
        os.setuid(owner.pw_uid)
        os.environ["HOME"] = owner.pw_dir
    # A volume's fsGroup adds rights that Postgres refuses.
    if DATA.stat().st_mode & 0o777 not in (0o700, 0o750):
        DATA.chmod(0o700)
    # No process of an earlier container lives, but Postgres would take a new one with its id for the lock's holder.
    if os.getpid() == 1:
        for lock in [DATA / "postmaster.pid", *SOCKETS.glob("*.lock")]:
            lock.unlink(missing_ok=True)
    os.execvp(sys.argv[1], sys.argv[1:])
