# Prometheus alert rules. They expect one job for each cluster, with a name that starts with "muster".
groups:
  - name: muster-cluster
    rules:
      - alert: MusterNodeDown
        expr: up{job=~"muster.*"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses Prometheus's login."
      - alert: MusterAllNodesDown
        expr: max by (job) (up{job=~"muster.*"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No node of {{ $labels.job }} answers."
      - alert: MusterCannotWrite
        expr: muster_log_writable == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Durable writes through {{ $labels.instance }} fail. muster cluster status says why."
      - alert: MusterNoFailureLeft
        expr: muster_cluster_voters - muster_cluster_voters_up >= muster_cluster_survivable_failures and muster_cluster_voters > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "As {{ $labels.instance }} sees it, durable writes stop if one more voter fails."
      - alert: MusterSeparateClusters
        expr: count by (job) (count by (job, cluster_id) (muster_node_version)) > 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The nodes of {{ $labels.job }} are not one cluster, and hold different data. Run muster doctor."
      - alert: MusterPeerUnreachable
        expr: muster_peer_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $labels.peer }}. muster doctor says why."
      - alert: MusterLeaderChangesOften
        expr: max by (job) (changes(muster_log_epoch[15m])) > 5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} had {{ $value }} elections in 15 minutes. Look for pauses and packet loss."
      - alert: MusterLogBehind
        expr: muster_log_behind == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lags behind the log, and may serve old configs."
      - alert: MusterDistroOutOfSync
        expr: muster_distro_sync_delay_seconds > 30
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The ephemeral instances of {{ $labels.instance }} differ from a peer's, and are not converging."
      - alert: MusterClockSkew
        expr: abs(muster_peer_clock_skew_seconds) > 1
        for: 10m
        labels: {severity: info}
        annotations:
          summary: "The clocks of {{ $labels.instance }} and {{ $labels.peer }} differ by over a second."
  - name: muster-database
    rules:
      - alert: MusterDatabaseDown
        expr: muster_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read its database. It serves what it has, and publishing fails."
      - alert: MusterDatabaseConflict
        expr: muster_database_conflict == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The database of {{ $labels.instance }} is not its peers', or another cluster uses it. Run muster doctor."
      - alert: MusterDatabaseSlow
        expr: increase(muster_database_slow_queries_total[10m]) > 10
        labels: {severity: warning}
        annotations:
          summary: "Over 10 queries of {{ $labels.instance }} took more than a second in 10 minutes."
      - alert: MusterDumpsFail
        expr: increase(muster_database_failed_dumps_total[5m]) > 0 and muster_database_up == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps failing to load configs from its database, or to save its local copy."
  - name: muster-load
    rules:
      - alert: MusterRequestsUnavailable
        expr: |
          sum by (job, instance) (rate(muster_requests_total{outcome="unavailable"}[5m]))
            > 0.01 * sum by (job, instance) (rate(muster_requests_total[5m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot serve over 1% of its requests."
      - alert: MusterRequestsSlow
        expr: histogram_quantile(0.99, sum by (job, instance, le) (rate(muster_request_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 1% of the requests to {{ $labels.instance }} take more than a second."
      - alert: MusterQuotaNearlyFull
        expr: muster_quota_used_bytes > 0.85 * muster_quota_limit_bytes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.quota }} quota of {{ $labels.instance }} is over 85% full. Raise the heap."
      - alert: MusterConnectionsNearLimit
        expr: muster_connections > 0.85 * muster_connections_limit
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} holds over 85% of the connections that it takes."
      - alert: MusterDiskNearlyFull
        expr: muster_disk_free_bytes < 1024 ^ 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The data disk of {{ $labels.instance }} has under 1 GiB left. Durable writes stop when it is full."
      - alert: MusterCollectingGarbage
        expr: sum by (job, instance) (rate(jvm_gc_collection_seconds_sum{job=~"muster.*"}[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} spends over 20% of its time collecting garbage. Raise the heap."
      - alert: MusterLoginsFail
        expr: increase(muster_login_failures_total[10m]) > 50
        labels: {severity: warning}
        annotations:
          summary: "Over 50 logins to {{ $labels.instance }} failed in 10 minutes. The audit trail says from where."
      - alert: MusterCertificateExpires
        expr: muster_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.port }} certificate of {{ $labels.instance }} expires within 14 days."
