# Copy this file and ci-triage-schedule.yml to .github/workflows/ on the default
# branch, and name your workflows below. It gets a write token even for pull
# requests from forks, so never add a step that checks out or runs a pull
# request's code.
name: CI triage

on:
  workflow_run:
    workflows: [CI] # the `name:` of each workflow to triage
    types: [completed]
  issue_comment:
    types: [created]
  workflow_call: # from ci-triage-schedule.yml
  workflow_dispatch:

permissions: {}

jobs:
  # The event does not name a fork's pull request, and a concurrency group has
  # to be known before its job starts. Hence a job of its own.
  find:
    if: >-
      github.event_name != 'issue_comment' ||
      (github.event.issue.pull_request && github.event.comment.user.type != 'Bot' &&
      (contains(github.event.comment.body, '/triage') || contains(github.event.comment.body, '/ci-triage')))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read
      checks: read
      contents: read
      pull-requests: read
      statuses: read
    outputs:
      pulls: ${{ steps.find.outputs.pulls }}
      branches: ${{ steps.find.outputs.branches }}
    steps:
      - id: find
        uses: citriage/ci-triage@main # pin a release, which needs no building
        with:
          find: true
          login: ${{ vars.CI_TRIAGE_APP_SLUG && format('{0}[bot]', vars.CI_TRIAGE_APP_SLUG) }}

  triage:
    needs: find
    if: needs.find.outputs.pulls != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        pull: ${{ fromJSON(needs.find.outputs.pulls) }}
    # One writer for each pull request. GitHub keeps only the newest waiting
    # job, which loses nothing: each job starts from the pull request's current
    # state, and answers the last hour's unanswered commands.
    concurrency:
      group: ci-triage-${{ matrix.pull }}
      cancel-in-progress: false
    permissions:
      actions: write # logs, artifacts and reruns
      checks: read # annotations, which alone show a timeout or a lost runner
      contents: read # .github/ci-triage.yaml and OWNERS
      issues: write # only to create the labels; drop it once they exist
      pull-requests: write # the comment, labels and reactions
      statuses: read
    steps:
      # Optional: act as a GitHub App. Set the variables CI_TRIAGE_APP_ID and
      # CI_TRIAGE_APP_SLUG, and the secret CI_TRIAGE_APP_KEY.
      - id: app
        if: vars.CI_TRIAGE_APP_ID != ''
        uses: actions/create-github-app-token@v3
        with:
          app-id: ${{ vars.CI_TRIAGE_APP_ID }}
          private-key: ${{ secrets.CI_TRIAGE_APP_KEY }}
      - uses: citriage/ci-triage@main
        with:
          pull: ${{ matrix.pull }}
          token: ${{ steps.app.outputs.token || github.token }}
          login: ${{ steps.app.outputs.app-slug && format('{0}[bot]', steps.app.outputs.app-slug) }}

  # It runs only if .github/ci-triage.yaml sets retest.branches or health_issue.
  branches:
    needs: find
    if: needs.find.outputs.branches == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency:
      group: ci-triage-branches-${{ github.event.workflow_run.id }}
      cancel-in-progress: false
    permissions:
      actions: write
      checks: read
      contents: read
      issues: write # the health issue
      pull-requests: read
    steps:
      - id: app
        if: vars.CI_TRIAGE_APP_ID != ''
        uses: actions/create-github-app-token@v3
        with:
          app-id: ${{ vars.CI_TRIAGE_APP_ID }}
          private-key: ${{ secrets.CI_TRIAGE_APP_KEY }}
      - uses: citriage/ci-triage@main
        with:
          branches: true
          token: ${{ steps.app.outputs.token || github.token }}
          login: ${{ steps.app.outputs.app-slug && format('{0}[bot]', steps.app.outputs.app-slug) }}
