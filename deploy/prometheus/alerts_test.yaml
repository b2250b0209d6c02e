# Run with: promtool test rules deploy/prometheus/alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a healthy server raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="ci-triage", instance="a"}', values: 1x60}
      - {series: 'up{job="ci-triage", instance="b"}', values: 0x60}
      - {series: ci_triage_database_up, values: 1x60}
      - {series: ci_triage_queue_oldest_seconds, values: 3x60}
      - {series: 'ci_triage_tasks_total{outcome="dropped"}', values: 0x60}
      - {series: 'ci_triage_tasks_total{outcome="failed"}', values: 0+1x60}
      - {series: 'ci_triage_github_requests_total{code="200"}', values: 0+10x60}
      - {series: 'ci_triage_github_requests_total{code="404"}', values: 0+10x60}
      - {series: 'ci_triage_github_requests_total{code="502"}', values: 0+1x60}
      - {series: ci_triage_write_cap_hits_total, values: 0x60}
      - {series: 'ci_triage_rules_broken{file="repository"}', values: 1x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 40m, exp_samples: []}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="ci-triage"}', values: 0x60}
      - {series: ci_triage_database_up, values: 0x60}
      - {series: ci_triage_queue_oldest_seconds, values: 0+60x60}
      - {series: 'ci_triage_tasks_total{outcome="dropped"}', values: _x10 1x50}
      - {series: 'ci_triage_github_requests_total{code="200"}', values: 0+10x60}
      - {series: 'ci_triage_github_requests_total{code="401"}', values: 0+10x60}
      - {series: ci_triage_write_cap_hits_total, values: 0x9 1x50}
      - {series: 'ci_triage_rules_broken{file="operator"}', values: 1x60}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: "{}", value: 7}]
