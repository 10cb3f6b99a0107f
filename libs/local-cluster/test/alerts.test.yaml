# For `promtool test rules`, on the rules that the chart renders into the namespace `ops`. A sample is a minute.
# Each alert stays quiet at first, fires for its object alone, and ends.
rule_files: [rules.yaml]
tests:
  - name: a controller loses its leader, one is never scraped, and a stranger's is none of ours
    interval: 1m
    input_series:
      - { series: 'up{namespace="ops", job="supabase-operator"}', values: 1x30 }
      - series: 'leader_election_master_status{namespace="ops", job="supabase-operator", pod="a"}'
        values: 1x9 0x20
      - series: 'leader_election_master_status{namespace="ops", job="supabase-operator", pod="b"}'
        values: 0x19 1x10
      - { series: 'leader_election_master_status{namespace="ops", job="secret-sync-controller"}', values: 1x30 }
      - { series: 'leader_election_master_status{namespace="ops", job="dns-zone-controller"}', values: _x5 1x25 }
      - { series: 'up{namespace="ops", job="cert-manager"}', values: 1x30 }
      - { series: 'leader_election_master_status{namespace="ops", job="cert-manager"}', values: 0x30 }
    alert_rule_test:
      - alertname: TrimtabNoLeader
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: ops, job: dns-zone-controller }
            exp_annotations:
              summary: dns-zone-controller in ops has no leader, or cannot be scraped.
              runbook_url: https://wiki.example.com/trimtab#trimtabnoleader
      - { alertname: TrimtabNoLeader, eval_time: 12m }
      - alertname: TrimtabNoLeader
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: ops, job: supabase-operator }
            exp_annotations:
              summary: supabase-operator in ops has no leader, or cannot be scraped.
              runbook_url: https://wiki.example.com/trimtab#trimtabnoleader
      - { alertname: TrimtabNoLeader, eval_time: 21m }

  - name: objects stay not ready, one of them through a change of leader
    interval: 1m
    input_series:
      - series: 'reconcile_kit_not_ready_since_timestamp_seconds{pod="a", kind="SupabaseInstance", object_name="shop", reason="ProjectNameTaken"}'
        values: 0x13 stale
      - series: 'reconcile_kit_not_ready_since_timestamp_seconds{pod="b", kind="SupabaseInstance", object_name="shop", reason="ProjectNameTaken"}'
        values: _x15 0x3 stale
      - series: 'reconcile_kit_not_ready_since_timestamp_seconds{kind="DNSZone", object_namespace="dns", object_name="main", reason="NoInstances"}'
        values: _x5 300x17 stale
    alert_rule_test:
      - { alertname: TrimtabObjectNotReady, eval_time: 15m }
      - alertname: TrimtabObjectNotReady
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, kind: SupabaseInstance, object_name: shop, reason: ProjectNameTaken }
            exp_annotations:
              summary: 'SupabaseInstance shop has not been ready for 16m 0s: ProjectNameTaken.'
              runbook_url: https://wiki.example.com/trimtab#trimtabobjectnotready
      - alertname: TrimtabObjectNotReady
        eval_time: 21m
        exp_alerts:
          - exp_labels:
              { severity: warning, kind: DNSZone, object_namespace: dns, object_name: main, reason: NoInstances }
            exp_annotations:
              summary: 'DNSZone dns/main has not been ready for 16m 0s: NoInstances.'
              runbook_url: https://wiki.example.com/trimtab#trimtabobjectnotready
      - { alertname: TrimtabObjectNotReady, eval_time: 24m }

  - name: one project loses its primary, and another only fails over
    interval: 30s
    input_series:
      - { series: 'supabase_database_has_primary{instance_name="shop"}', values: 1 0x9 1x4 }
      - { series: 'supabase_database_has_primary{instance_name="blog"}', values: 1 1 0 1x12 }
    alert_rule_test:
      - alertname: TrimtabNoPrimary
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: The database of SupabaseInstance shop has no primary.
              runbook_url: https://wiki.example.com/trimtab#trimtabnoprimary
      - { alertname: TrimtabNoPrimary, eval_time: 6m }

  - name: one database has trouble, which two replicas report for a while
    interval: 1m
    input_series:
      - { series: 'supabase_backup_overdue{instance_name="shop", pod="a"}', values: 1x20 0x5 }
      - { series: 'supabase_backup_overdue{instance_name="shop", pod="b"}', values: 1x20 stale }
      - { series: 'supabase_backup_overdue{instance_name="blog"}', values: 0x25 }
      - { series: 'supabase_backup_failed{instance_name="shop"}', values: 1x20 0x5 }
      - { series: 'supabase_backup_failed{instance_name="blog"}', values: 0x25 }
      - { series: 'supabase_archive_failing{instance_name="shop"}', values: 1x20 0x5 }
      - { series: 'supabase_archive_failing{instance_name="blog"}', values: 0x25 }
      - { series: 'supabase_database_volume_used_bytes{instance_name="shop"}', values: 850x25 }
      - { series: 'supabase_database_volume_capacity_bytes{instance_name="shop"}', values: 1000x20 2000x5 }
      - { series: 'supabase_database_volume_used_bytes{instance_name="blog"}', values: 790x25 }
      - { series: 'supabase_database_volume_capacity_bytes{instance_name="blog"}', values: 1000x25 }
      - series: 'supabase_database_replication_lag_bytes{instance_name="shop", member="db-1"}'
        values: 134217728x20 0x5
      - { series: 'supabase_database_replication_lag_bytes{instance_name="shop", member="db-2"}', values: 60000000x25 }
    alert_rule_test:
      - { alertname: TrimtabBackupOverdue, eval_time: 4m }
      - alertname: TrimtabBackupOverdue
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: The scheduled backup of SupabaseInstance shop is over three hours late.
              runbook_url: https://wiki.example.com/trimtab#trimtabbackupoverdue
      - { alertname: TrimtabBackupOverdue, eval_time: 22m }
      - { alertname: TrimtabBackupFailed, eval_time: 14m }
      - alertname: TrimtabBackupFailed
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: The last backup of SupabaseInstance shop failed.
              runbook_url: https://wiki.example.com/trimtab#trimtabbackupfailed
      - { alertname: TrimtabBackupFailed, eval_time: 22m }
      - { alertname: TrimtabArchiveFailing, eval_time: 4m }
      - alertname: TrimtabArchiveFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: SupabaseInstance shop cannot archive its WAL, or take a base backup.
              runbook_url: https://wiki.example.com/trimtab#trimtabarchivefailing
      - { alertname: TrimtabArchiveFailing, eval_time: 22m }
      - { alertname: TrimtabVolumeNearlyFull, eval_time: 4m }
      - alertname: TrimtabVolumeNearlyFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: The database of SupabaseInstance shop fills 85% of its volume.
              runbook_url: https://wiki.example.com/trimtab#trimtabvolumenearlyfull
      - { alertname: TrimtabVolumeNearlyFull, eval_time: 22m }
      - { alertname: TrimtabReplicaLagging, eval_time: 14m }
      - alertname: TrimtabReplicaLagging
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, kind: SupabaseInstance, object_name: shop, member: db-1 }
            exp_annotations:
              summary: The replica db-1 of SupabaseInstance shop is 128MiB behind.
              runbook_url: https://wiki.example.com/trimtab#trimtabreplicalagging
      - { alertname: TrimtabReplicaLagging, eval_time: 22m }

  - name: a volume fills, and its database stops reporting
    interval: 1m
    input_series:
      - { series: 'supabase_database_volume_used_bytes{instance_name="shop"}', values: 700 990 stale }
      - { series: 'supabase_database_volume_capacity_bytes{instance_name="shop"}', values: 1000 1000 stale }
    alert_rule_test:
      - alertname: TrimtabVolumeNearlyFull
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical, kind: SupabaseInstance, object_name: shop }
            exp_annotations:
              summary: The database of SupabaseInstance shop fills 99% of its volume.
              runbook_url: https://wiki.example.com/trimtab#trimtabvolumenearlyfull
      - { alertname: TrimtabVolumeNearlyFull, eval_time: 65m }

  - name: one zone has trouble, and another only changes often
    interval: 1m
    input_series:
      - series: 'trimtab_dns_zone_stale_pods{object_namespace="dns", object_name="main", zone="example.org"}'
        values: 2x20 0x5
      - series: 'trimtab_dns_zone_stale_pods{object_namespace="dns", object_name="busy", zone="example.net"}'
        values: 1x3 0 1x3 0 1x3 0 1x3 0 1x3 0
      - series: 'trimtab_dns_zone_faulty_records{object_namespace="dns", object_name="main", zone="example.org"}'
        values: 3x20 0x5
      - series: 'trimtab_dns_zone_faulty_records{object_namespace="dns", object_name="busy", zone="example.net"}'
        values: 0x25
      - series: 'trimtab_dns_zone_signatures_expire_timestamp_seconds{object_namespace="dns", object_name="main", zone="example.org"}'
        values: 778560x20 1814400x5
    alert_rule_test:
      - { alertname: TrimtabZoneStale, eval_time: 4m }
      - alertname: TrimtabZoneStale
        eval_time: 16m
        exp_alerts:
          - exp_labels:
              { severity: critical, kind: DNSZone, object_namespace: dns, object_name: main, zone: example.org }
            exp_annotations:
              summary: 2 of the pods of DNSZone dns/main do not serve the current example.org.
              runbook_url: https://wiki.example.com/trimtab#trimtabzonestale
      - { alertname: TrimtabZoneStale, eval_time: 22m }
      - { alertname: TrimtabRecordsNotServed, eval_time: 14m }
      - alertname: TrimtabRecordsNotServed
        eval_time: 16m
        exp_alerts:
          - exp_labels:
              { severity: warning, kind: DNSZone, object_namespace: dns, object_name: main, zone: example.org }
            exp_annotations:
              summary: DNSZone dns/main leaves 3 of its records out of example.org.
              runbook_url: https://wiki.example.com/trimtab#trimtabrecordsnotserved
      - { alertname: TrimtabRecordsNotServed, eval_time: 22m }
      - alertname: TrimtabSignaturesExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels:
              { severity: critical, kind: DNSZone, object_namespace: dns, object_name: main, zone: example.org }
            exp_annotations:
              summary: The signatures of DNSZone dns/main expire in 9d 0h 0m 0s.
              runbook_url: https://wiki.example.com/trimtab#trimtabsignaturesexpiring
      - { alertname: TrimtabSignaturesExpiring, eval_time: 22m }

  - name: a policy does not compile
    interval: 1m
    input_series:
      - series: 'signalprocessing_policy_rejected{namespace="ops", job="signal-controller", reason="compile_error"}'
        values: 1x9 0x5
      - series: 'signalprocessing_policy_rejected{namespace="ops", job="signal-controller", reason="unreadable"}'
        values: 0x15
    alert_rule_test:
      - { alertname: TrimtabPolicyRejected, eval_time: 4m }
      - alertname: TrimtabPolicyRejected
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: ops, job: signal-controller, reason: compile_error }
            exp_annotations:
              summary: 'signal-controller in ops has rejected its policy: compile_error.'
              runbook_url: https://wiki.example.com/trimtab#trimtabpolicyrejected
      - { alertname: TrimtabPolicyRejected, eval_time: 11m }
