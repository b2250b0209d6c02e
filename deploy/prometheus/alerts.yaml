# Prometheus alerting rules. They assume that the server's metrics port is
# scraped as job="ci-triage". With the Prometheus operator, put `groups` under
# the spec of a PrometheusRule.
groups:
  - name: ci-triage
    rules:
      - alert: CITriageDown
        expr: absent(up{job="ci-triage"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of ci-triage is running.
          description: Events are being missed. After a restart, the sweep catches up on recently updated pull requests.

      - alert: CITriageDatabaseDown
        expr: ci_triage_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: ci-triage cannot write to its database.
          description: Webhooks get 503. See whether the volume is full or PostgreSQL is away.

      - alert: CITriageFallingBehind
        expr: max(ci_triage_queue_oldest_seconds) > 600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Work has been waiting for {{ $value | humanizeDuration }}.
          description: Comments come late. If GitHub and the buckets are well, give it more CPU or replicas.

      - alert: CITriageDroppingWork
        # increase() misses the step with which a series begins.
        expr: >-
          increase(ci_triage_tasks_total{outcome="dropped"}[1h]) > 0
          or (ci_triage_tasks_total{outcome="dropped"} > 0 unless ci_triage_tasks_total{outcome="dropped"} offset 1h)
        labels: {severity: warning}
        annotations:
          summary: ci-triage gave up on some work.
          description: The log names the pull request and the cause. Once that is mended, /ci-triage there tries again.

      - alert: CITriageGitHubFailing
        expr: >-
          sum(rate(ci_triage_github_requests_total{code=~"0|401|403|429|5.."}[15m]))
          / sum(rate(ci_triage_github_requests_total[15m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to GitHub fail."
          description: By the label code, 0 is an endpoint that does not answer, 401 a bad token or key, and 403 or 429 a rate limit or a missing permission.

      - alert: CITriageWriteCapReached
        expr: increase(ci_triage_write_cap_hits_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: A repository has reached its hourly cap on writes.
          description: Its comments and retests are put off. The log names it; look for a loop before raising the cap.

      - alert: CITriageRulesBroken
        expr: ci_triage_rules_broken{file="operator"} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The operator's rule file cannot be read.
          description: The last good rules stay in force, but a restart would fail. `ci-triage rules check FILE` says what is wrong.
