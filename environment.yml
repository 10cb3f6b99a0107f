# Every pinned program, from conda-forge. Each command installs the ones that it needs into .local/toolchain:
# tools/bootstrap/commands.mjs says which. It reads only lines of the form `- name=version`.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=24.16.0
  - kubernetes-server=1.34.3
  - kubernetes-node=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4.16
  - coredns=1.8.4
  - kubernetes-helm=4.2.0
  - traefik=3.7.1
  - prometheus=2.34.0
  - redis-server=8.8.0
  - postgresql=17.10
  - pgvector=0.8.1
  - deno=2.8.0
  - vault=2.0.1
  - go-sops=3.13.1
  - age=1.3.1
  - nginx=1.31.1
  - opa=1.17.0
  - kustomize=5.8.1
  - flux=2.8.8
  - moto=5.1.22
  - flask=3
  - flask-cors=6
  - actionlint=1.7.12
  - shellcheck=0.11.0
  - ruff=0.16.9
  - rclone=1.73.3
  - restic=0.18.1
  - seaweedfs=4.18
