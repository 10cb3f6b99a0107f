# Runs in Postgres' image, with the tools beside it. It fails if the image lacks what a member needs.
set -e
/tools/bin/patroni --version
for program in postgres pg_controldata pg_rewind pg_basebackup; do "$program" --version; done
ls /etc/postgresql/postgresql.conf /etc/postgresql/pg_hba.conf
