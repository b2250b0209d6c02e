apiVersion: apps/v1
kind: Deployment
metadata:
  name: ci-triage
spec:
  template:
    spec:
      containers:
        - name: ci-triage
          args:
            - serve
            - --dry-run=true # set to false once the log shows what you expect
            - --hmac-secret-file=/etc/webhook/hmac
            - --github-endpoint=http://ghproxy
            - --github-endpoint=https://api.github.com
            - --github-token-path=/etc/github/token
            # Older links name test-platform-results, which needs credentials.
            - --bucket=gs://test-platform-results-public
            - --default-repo=openshift/origin # its paths omit it
            # Rollback jobs are periodics, which report to no pull request. Add a line for each:
            # - --watch=gs://test-platform-results-public/logs/JOB
            - --rules=/etc/ci-triage/rules.yaml
            - --database=$(DATABASE)
