# Copy this file to .github/workflows/, beside ci-triage.yml. Nothing else can
# time a delayed retest, and the end of a rerun is not always announced.
#
# It is a file of its own because GitHub disables a public repository's workflow
# that has a schedule, for all its events, after 60 days without activity.
name: CI triage schedule

on:
  schedule:
    - cron: "7,22,37,52 * * * *"

permissions: {}

jobs:
  triage:
    uses: ./.github/workflows/ci-triage.yml
    secrets: inherit # for an App's key, if there is one
    permissions: # the most that the jobs of ci-triage.yml may ask for
      actions: write
      checks: read
      contents: read
      issues: write
      pull-requests: write
      statuses: read
