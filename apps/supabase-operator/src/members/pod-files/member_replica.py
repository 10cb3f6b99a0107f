"""What the agent does while its member is not the primary. Above all, it decides when data may be thrown away."""

import contextlib
import time

import psutil
from member_cluster import other_primary
from member_data import AHEAD, WAL, WAS_PRIMARY, history_of, parse_history, postmaster, replayed_to
from member_pod import DATA, log
from member_postgres import Sample, Session, connect, query

STUCK_SECONDS = 30
STUCK_STARTING_SECONDS = 120
# before-promotion.sh puts them back.
HIDDEN_HISTORY = DATA / "foreign-timelines"

HISTORY = """
select (pg_current_wal_flush_lsn() - '0/0')::bigint, timeline,
  pg_read_file('pg_wal/' || timeline || '.history', 0, 1e8::bigint, true)
from left(pg_walfile_name(pg_current_wal_lsn()), 8) as timeline
"""


def is_within(own: list[tuple[int, int]], primary: list[tuple[int, int]]) -> bool:
    """Each history ends with its present timeline and position."""
    *earlier, (timeline, position) = own
    if len(own) > len(primary) or primary[: len(earlier)] != earlier:
        return False
    same_timeline, end = primary[len(earlier)]
    return timeline == same_timeline and position <= end


def primary_has_all(address: str, password: str, sample: Sample | None) -> bool:
    with contextlib.closing(connect(address, password=password)) as connection:
        [(end, newest, history)] = query(connection, HISTORY)
    timeline, position = replayed_to()
    own = [*history_of(timeline), (timeline, max(position, (sample and sample.replayed) or 0))]
    return is_within(own, [*parse_history(history or ""), (int(newest, 16), end)])


def hide_foreign_timelines() -> None:
    """Postgres refuses to start beside the history of a timeline that branched off before its own position."""
    if postmaster()[0] is None:
        HIDDEN_HISTORY.mkdir(exist_ok=True)
        timeline, _ = replayed_to()
        for path in WAL.glob("*.history"):
            if int(path.stem, 16) > timeline:
                path.replace(HIDDEN_HISTORY / path.name)


def activity(patroni_pid: int) -> str | None:
    """What Postgres replays before it takes connections. `busy` while Patroni has a program work on the data."""
    with contextlib.suppress(psutil.Error):
        if any(time.time() - child.create_time() > 5 for child in psutil.Process(patroni_pid).children()):
            return "busy"
        pid, _ = postmaster()
        titles = (" ".join(child.cmdline()) for child in psutil.Process(pid).children()) if pid else ()
        return next((title for title in titles if "startup" in title), None)
    return None


class Replica:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.moved_at = time.monotonic()
        self.seen: set[object] = set()

    def needs_clone(self, sample: Sample | None, patroni_pid: int, password: str) -> bool:
        """True for a member that stands still beside a healthy primary, and has no rows of its own."""
        if AHEAD and not (sample and sample.is_streaming):
            hide_foreign_timelines()
            return False
        if not self.is_stuck(sample, patroni_pid):
            return False
        self.moved_at = time.monotonic()
        primary = other_primary()
        if not primary:
            return False
        if primary_has_all(primary.address, password, sample) or WAS_PRIMARY:
            return True
        log("this replica has WAL that the primary lacks, so it is not cloned again")
        AHEAD.set()
        return False

    def is_stuck(self, sample: Sample | None, patroni_pid: int) -> bool:
        now = time.monotonic()
        if sample and sample.is_streaming:
            if (WAS_PRIMARY or AHEAD) and self.has_received_all(sample):
                self.rejoined()
            self.moved_at, self.seen = now, set()
            return False
        # A Postgres that fails again and again passes the same places, which is no progress.
        place = sample.replayed if sample else activity(patroni_pid)
        if place == "busy" or place not in self.seen:
            self.moved_at = now
        self.seen.add(place)
        return now - self.moved_at > (STUCK_STARTING_SECONDS if place and not sample else STUCK_SECONDS)

    def has_received_all(self, sample: Sample) -> bool:
        """A member whose history has diverged streams too for a moment, as far as the point where the two part."""
        sql = "select from pg_stat_wal_receiver where flushed_lsn - '0/0' >= %s"
        return bool(self.session.query(sql, sample.replayed))

    def rejoined(self) -> None:
        if WAS_PRIMARY:
            # Their readers have moved to the new primary, and here they would only hold WAL back.
            self.session.query(
                "select pg_drop_replication_slot(slot_name) from pg_replication_slots"
                " where slot_type = 'logical' and not active"
            )
        WAS_PRIMARY.clear()
        AHEAD.clear()
