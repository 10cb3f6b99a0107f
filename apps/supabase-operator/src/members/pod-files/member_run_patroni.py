"""Runs Patroni, with one change to how it takes a refused write of its lock.

An API server that comes back may still carry out a renewal that Patroni had given up on. The next one then meets a
conflict, and Patroni would demote a primary that holds the lock. That now counts as part of the outage, in which a
primary stays only if every member vouches for it.
"""

from collections.abc import Callable
from http.client import HTTPException


def main() -> None:
    # Patroni starts Postgres through a new Python, which runs this file again and needs none of these.
    from member_cluster import annotations_of
    from member_pod import NAME, log
    from patroni.__main__ import main as run_patroni
    from patroni.dcs.kubernetes import Kubernetes, KubernetesError

    def checking_holder(write_lock: Callable[..., bool]) -> Callable[..., bool]:
        def checked(*arguments: object) -> bool:
            if write_lock(*arguments):
                return True
            try:
                holder = annotations_of("leader").get("leader")
            except (OSError, HTTPException, ValueError) as error:
                raise KubernetesError(error) from error
            if holder != NAME:
                return False
            log("a write of the lock was refused, but this member still holds it")
            raise KubernetesError("the lock could not be renewed")

        return checked

    Kubernetes.attempt_to_acquire_leader = checking_holder(Kubernetes.attempt_to_acquire_leader)
    Kubernetes.update_leader = checking_holder(Kubernetes.update_leader)
    run_patroni()


if __name__ == "__main__":
    main()
