# The project triages its own failures, with the action as it is on the default
# branch. deploy/actions/ci-triage.yml is the workflow to copy, and explains it.
name: CI triage

on:
  workflow_run:
    workflows: [CI]
    types: [completed]
  issue_comment:
    types: [created]
  workflow_call:

permissions: {}

jobs:
  find:
    if: github.event_name != 'issue_comment' || (github.event.issue.pull_request && contains(github.event.comment.body, 'triage'))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: {actions: read, checks: read, contents: read, pull-requests: read, statuses: read}
    outputs:
      pulls: ${{ steps.find.outputs.pulls }}
    steps:
      - uses: actions/checkout@v6 # for these events, the default branch
        with: {persist-credentials: false}
      - id: find
        uses: ./
        with: {find: true}

  triage:
    needs: find
    if: needs.find.outputs.pulls != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        pull: ${{ fromJSON(needs.find.outputs.pulls) }}
    concurrency: ci-triage-${{ matrix.pull }}
    permissions: {actions: write, checks: read, contents: read, issues: write, pull-requests: write, statuses: read}
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: ./
        with:
          pull: ${{ matrix.pull }}
