"""The API server, as far as a member may use it: its database's pods, and Patroni's four ConfigMaps."""

import json
import os
import ssl
import threading
import time
from dataclasses import dataclass
from http.client import HTTPException, HTTPResponse, HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from member_pod import ADDRESS, NAME, NAMESPACE, SCOPE, log

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
SCOPE_LABEL = "supacontrol.io/cluster"
ROLE_LABEL = "supacontrol.io/role"
REPORT = "supacontrol.io/report"
TLS = ssl.create_default_context(cafile=ACCOUNT / "ca.crt")


def send(method: str, path: str, body: dict | None = None, timeout: int = 3) -> HTTPResponse:
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], int(os.environ["KUBERNETES_SERVICE_PORT"])
    connection = HTTPSConnection(host, port, timeout=timeout, context=TLS)
    headers = {
        "Authorization": f"Bearer {(ACCOUNT / 'token').read_text()}",
        "Content-Type": "application/merge-patch+json",
        "Connection": "close",
    }
    connection.request(method, f"/api/v1/namespaces/{NAMESPACE}/{path}", body and json.dumps(body), headers)
    response = connection.getresponse()
    if response.status != 200:
        with response:
            raise OSError(f"{method} {path}: {response.status} {response.read(300).decode(errors='replace')}")
    return response


def get(path: str) -> dict:
    with send("GET", path) as response:
        return json.load(response)


def patch_metadata(path: str, **metadata: object) -> None:
    with send("PATCH", path, {"metadata": metadata}) as response:
        response.read()


def annotations_of(key: str) -> dict:
    return get(f"configmaps/{SCOPE}-{key}")["metadata"].get("annotations", {})


def release_own_lock() -> None:
    """Only while no Postgres runs here. The others then need not wait for the lock to expire."""
    metadata = get(f"configmaps/{SCOPE}-leader")["metadata"]
    if metadata.get("annotations", {}).get("leader") == NAME:
        path = f"configmaps/{SCOPE}-leader"
        patch_metadata(path, resourceVersion=metadata["resourceVersion"], annotations={"leader": None})


def forget_former_address() -> None:
    """A pod keeps its annotations when its node restarts, but may get another address.

    Patroni does not start while any Patroni answers at the address it last noted, which may now be another project's.
    """
    [pod] = get(f"pods?fieldSelector=metadata.name%3D{NAME}")["items"]
    noted = json.loads(pod["metadata"].get("annotations", {}).get("status", "{}"))
    if "api_url" in noted and urlsplit(noted["api_url"]).hostname != ADDRESS:
        patch_metadata(f"pods/{NAME}", annotations={"status": None})


def request_switchover(candidate: str) -> None:
    log(f"switching over to {candidate}")
    patch_metadata(f"configmaps/{SCOPE}-failover", annotations={"leader": NAME, "member": candidate})


@dataclass(frozen=True)
class Peer:
    name: str
    address: str | None
    is_ready: bool
    has_primary_label: bool
    report: dict


def peers() -> list[Peer]:
    """The other members that have a pod. One that is being deleted does not count as ready."""
    pods = get(f"pods?{urlencode({'labelSelector': f'{SCOPE_LABEL}={SCOPE}'})}")["items"]
    return [
        Peer(
            name=metadata["name"],
            address=status.get("podIP"),
            is_ready="deletionTimestamp" not in metadata
            and any(each["type"] == "Ready" and each["status"] == "True" for each in status.get("conditions", [])),
            has_primary_label=metadata["labels"].get(ROLE_LABEL) in ("primary", "private"),
            report=json.loads(metadata.get("annotations", {}).get(REPORT, "{}")),
        )
        for metadata, status in ((pod["metadata"], pod["status"]) for pod in pods)
        if metadata["name"] != NAME
    ]


def other_primary() -> Peer | None:
    return next((peer for peer in peers() if peer.is_ready and peer.has_primary_label), None)


@dataclass(frozen=True)
class Config:
    """Patroni's ConfigMap `config`. The operator writes its data, and the members its annotations."""

    settings: dict
    patroni: dict
    initialize: str | None
    timeline: int
    version: str

    @property
    def system_identifier(self) -> str | None:
        return self.settings.get("systemIdentifier") or self.initialize or None


class ConfigWatch:
    """A mounted ConfigMap can be a minute out of date, which is too old to decide whether data has ever existed."""

    def __init__(self) -> None:
        self.latest: Config | None = None
        self.replaced_version: str | None = None
        threading.Thread(target=self.keep_watching, daemon=True).start()

    def keep_watching(self) -> None:
        path = f"configmaps?fieldSelector=metadata.name%3D{SCOPE}-config"
        while True:
            try:
                listed = get(path)
                for config_map in listed["items"]:
                    self.take(config_map)
                watch = f"{path}&watch=1&timeoutSeconds=300&resourceVersion={listed['metadata']['resourceVersion']}"
                with send("GET", watch, timeout=310) as events:
                    for event in map(json.loads, events):
                        if event["type"] in ("ADDED", "MODIFIED"):
                            self.take(event["object"])
            except (OSError, HTTPException, ValueError, KeyError) as error:
                log(f"cannot watch the settings: {error!r}")
            time.sleep(2)

    def take(self, config_map: dict) -> None:
        annotations = config_map["metadata"].get("annotations", {})
        self.latest = Config(
            settings=json.loads(config_map["data"]["settings.json"]),
            patroni=json.loads(annotations.get("config") or "{}"),
            initialize=annotations.get("initialize"),
            timeline=1 + max((line[0] for line in json.loads(annotations.get("history") or "[]")), default=0),
            version=config_map["metadata"]["resourceVersion"],
        )

    def publish(self, config: Config, patroni: dict) -> None:
        """Fails if another member has written since `config`. The watch brings this one's write a moment later."""
        if patroni != config.patroni and config.version != self.replaced_version:
            annotations = {"config": json.dumps(patroni)}
            patch_metadata(f"configmaps/{SCOPE}-config", resourceVersion=config.version, annotations=annotations)
            self.replaced_version = config.version
