# For `promtool test rules`: which alerts fire in the incidents that they are for, and that none does in a sound cluster.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a sound cluster that has had one election, and a standalone
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="a"}', values: 1x20}
      - {series: 'muster_node_version{job="muster", instance="a", cluster_id="1", version="1"}', values: 1x20}
      - {series: 'muster_node_version{job="muster", instance="b", cluster_id="1", version="2"}', values: 1x20}
      - {series: 'muster_cluster_voters{job="muster", instance="a"}', values: 3x20}
      - {series: 'muster_cluster_voters_up{job="muster", instance="a"}', values: 3x20}
      - {series: 'muster_cluster_survivable_failures{job="muster", instance="a"}', values: 1x20}
      - {series: 'muster_log_epoch{job="muster", instance="a"}', values: 1x10 2x9}
      - {series: 'muster_node_version{job="muster-dev", instance="c", cluster_id="standalone c"}', values: 1x20}
      - {series: 'muster_cluster_voters{job="muster-dev", instance="c"}', values: 1x20}
      - {series: 'muster_cluster_voters_up{job="muster-dev", instance="c"}', values: 1x20}
      - {series: 'muster_cluster_survivable_failures{job="muster-dev", instance="c"}', values: 0x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 20m, exp_samples: []}
  - name: standalones that were meant to be a cluster, a cluster of two, and a leader that keeps changing
    interval: 1m
    input_series:
      - {series: 'muster_node_version{job="muster", instance="a", cluster_id="standalone a"}', values: 1x20}
      - {series: 'muster_node_version{job="muster", instance="b", cluster_id="standalone b"}', values: 1x20}
      - {series: 'muster_cluster_voters{job="muster-two", instance="c"}', values: 2x20}
      - {series: 'muster_cluster_voters_up{job="muster-two", instance="c"}', values: 2x20}
      - {series: 'muster_cluster_survivable_failures{job="muster-two", instance="c"}', values: 0x20}
      - {series: 'muster_log_epoch{job="muster-two", instance="c"}', values: 1+1x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="MusterSeparateClusters"}', value: 1}
          - {labels: '{alertname="MusterNoFailureLeft"}', value: 1}
          - {labels: '{alertname="MusterLeaderChangesOften"}', value: 1}
