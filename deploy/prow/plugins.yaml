# Add this to Prow's plugins.yaml. List an organisation or its repositories, not
# both: hook would send each event twice.
external_plugins:
  example-org:
    - name: ci-triage
      endpoint: http://ci-triage
      events:
        - issue_comment
        - pull_request
        - status
        # Only if the repositories use GitHub Actions too:
        - workflow_job
        - workflow_run
