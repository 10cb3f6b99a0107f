# A Prometheus rule file. The chart's PrometheusRule is made from it, and `npm start` loads it as it is.
# It takes `job` to be a controller's name, and `namespace` to be that of its pods.
groups:
  - name: trimtab
    rules:
      - alert: TrimtabNoLeader
        # The chart records the controllers that it installs, since one that has no pod has no `up` either.
        expr: |
          group by (namespace, job) (
            up{job=~"supabase-operator|secret-sync-controller|dns-zone-controller|signal-controller"}
            or trimtab:controller:installed
          )
          unless on (namespace, job) leader_election_master_status == 1
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.job }} in {{ $labels.namespace }} has no leader, or cannot be scraped.'
          runbook_url: docs/runbook.md#trimtabnoleader

      - alert: TrimtabObjectNotReady
        # The object knows since when, so neither a new leader nor a new reason starts the wait again.
        expr: |
          time() - max by (namespace, job, kind, object_namespace, object_name, reason) (
            reconcile_kit_not_ready_since_timestamp_seconds
          ) > 15 * 60
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}
            has not been ready for {{ $value | humanizeDuration }}: {{ $labels.reason }}.
          runbook_url: docs/runbook.md#trimtabobjectnotready

      - alert: TrimtabNoPrimary
        expr: |
          max by (namespace, job, object_name) (
            label_replace(supabase_database_has_primary, "object_name", "$1", "instance_name", "(.*)")
          ) == 0
        # Longer than a failover or a restart. With a scrape and two evaluations, it is still under two minutes.
        for: 45s
        labels: { severity: critical, kind: SupabaseInstance }
        annotations:
          summary: The database of SupabaseInstance {{ $labels.object_name }} has no primary.
          runbook_url: docs/runbook.md#trimtabnoprimary

      - alert: TrimtabBackupOverdue
        expr: |
          max by (namespace, job, object_name) (
            label_replace(supabase_backup_overdue, "object_name", "$1", "instance_name", "(.*)")
          ) == 1
        for: 5m
        labels: { severity: critical, kind: SupabaseInstance }
        annotations:
          summary: The scheduled backup of SupabaseInstance {{ $labels.object_name }} is over three hours late.
          runbook_url: docs/runbook.md#trimtabbackupoverdue

      - alert: TrimtabBackupFailed
        expr: |
          max by (namespace, job, object_name) (
            label_replace(supabase_backup_failed, "object_name", "$1", "instance_name", "(.*)")
          ) == 1
        for: 15m
        labels: { severity: warning, kind: SupabaseInstance }
        annotations:
          summary: The last backup of SupabaseInstance {{ $labels.object_name }} failed.
          runbook_url: docs/runbook.md#trimtabbackupfailed

      - alert: TrimtabArchiveFailing
        expr: |
          max by (namespace, job, object_name) (
            label_replace(supabase_archive_failing, "object_name", "$1", "instance_name", "(.*)")
          ) == 1
        for: 5m
        labels: { severity: critical, kind: SupabaseInstance }
        annotations:
          summary: SupabaseInstance {{ $labels.object_name }} cannot archive its WAL, or take a base backup.
          runbook_url: docs/runbook.md#trimtabarchivefailing

      - alert: TrimtabVolumeNearlyFull
        # A full volume stops Postgres and so its figures. The last of them counts for an hour.
        expr: |
          last_over_time(
            max by (namespace, job, object_name) (
              label_replace(
                supabase_database_volume_used_bytes / supabase_database_volume_capacity_bytes,
                "object_name", "$1", "instance_name", "(.*)"
              )
            )[1h:1m]
          ) > 0.8
        for: 5m
        labels: { severity: critical, kind: SupabaseInstance }
        annotations:
          summary: >-
            The database of SupabaseInstance {{ $labels.object_name }} fills {{ $value | humanizePercentage }} of its
            volume.
          runbook_url: docs/runbook.md#trimtabvolumenearlyfull

      - alert: TrimtabReplicaLagging
        expr: |
          max by (namespace, job, object_name, member) (
            label_replace(supabase_database_replication_lag_bytes, "object_name", "$1", "instance_name", "(.*)")
          ) > 64 * 1024 * 1024
        for: 15m
        labels: { severity: warning, kind: SupabaseInstance }
        annotations:
          summary: >-
            The replica {{ $labels.member }} of SupabaseInstance {{ $labels.object_name }} is
            {{ $value | humanize1024 }}B behind.
          runbook_url: docs/runbook.md#trimtabreplicalagging

      - alert: TrimtabZoneStale
        expr: max by (namespace, job, object_namespace, object_name, zone) (trimtab_dns_zone_stale_pods) > 0
        for: 5m
        labels: { severity: critical, kind: DNSZone }
        annotations:
          summary: >-
            {{ $value }} of the pods of DNSZone {{ $labels.object_namespace }}/{{ $labels.object_name }} do not serve
            the current {{ $labels.zone }}.
          runbook_url: docs/runbook.md#trimtabzonestale

      - alert: TrimtabRecordsNotServed
        expr: max by (namespace, job, object_namespace, object_name, zone) (trimtab_dns_zone_faulty_records) > 0
        for: 15m
        labels: { severity: warning, kind: DNSZone }
        annotations:
          summary: >-
            DNSZone {{ $labels.object_namespace }}/{{ $labels.object_name }} leaves {{ $value }} of its records out of
            {{ $labels.zone }}.
          runbook_url: docs/runbook.md#trimtabrecordsnotserved

      - alert: TrimtabSignaturesExpiring
        expr: >-
          min by (namespace, job, object_namespace, object_name, zone)
          (trimtab_dns_zone_signatures_expire_timestamp_seconds) - time() < 10 * 86400
        for: 15m
        labels: { severity: critical, kind: DNSZone }
        annotations:
          summary: >-
            The signatures of DNSZone {{ $labels.object_namespace }}/{{ $labels.object_name }} expire in
            {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#trimtabsignaturesexpiring

      - alert: TrimtabPolicyRejected
        expr: max by (namespace, job, reason) (signalprocessing_policy_rejected) == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.job }} in {{ $labels.namespace }} has rejected its policy: {{ $labels.reason }}.'
          runbook_url: docs/runbook.md#trimtabpolicyrejected
