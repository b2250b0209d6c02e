# deploy/actions/ci-triage-schedule.yml is the workflow to copy, and explains it.
name: CI triage schedule

on:
  schedule:
    - cron: "7 * * * *"

permissions: {}

jobs:
  triage:
    uses: ./.github/workflows/ci-triage.yml
    permissions: {actions: write, checks: read, contents: read, issues: write, pull-requests: write, statuses: read}
