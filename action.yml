name: ci-triage
description: Say why a CI job failed, and retest it when that is worth it
branding: {icon: activity, color: orange}

inputs:
  token:
    description: The token to act with. With a GitHub App's token, set login too.
    default: ${{ github.token }}
  login:
    description: The author of what the token writes, as SLUG[bot] for a GitHub App.
    default: ""
  find:
    description: If true, only set the outputs pulls and branches.
    default: "false"
  pull:
    description: The pull request to look at. By default, the event's.
    default: ""
  branches:
    description: If true, only retest runs on branches and keep the health issue, as far as the rule file asks for those.
    default: "false"
  rules:
    description: >-
      A rule file on the runner, layered under the repository's own
      .github/ci-triage.yaml. Never take it from a pull request.
    default: ""
  bucket:
    description: To triage Prow's jobs too, the bucket that they are read from, as gs://NAME or s3://NAME.
    default: ""
  default-repo:
    description: The repository, as owner/name, whose paths in that bucket omit it.
    default: ""
  trackers:
    description: Bug trackers to ask besides the repository's own issues, one on a line, as jira=URL, bugzilla=URL or github=URL.
    default: ""
  dry-run:
    description: If true, log what would be written to GitHub instead of writing it.
    default: "false"
  from-source:
    description: If true, build the action's source even where a release has a binary of it.
    default: "false"

outputs:
  pulls:
    description: With find, the pull requests that need a look, as a JSON array of numbers.
    value: ${{ steps.triage.outputs.pulls }}
  branches:
    description: With find, whether there is work on branches.
    value: ${{ steps.triage.outputs.branches }}
  pull:
    description: The pull request that was looked at.
    value: ${{ steps.triage.outputs.pull }}
  class:
    description: The most serious class among its failed jobs, or none.
    value: ${{ steps.triage.outputs.class }}
  retested:
    description: Whether a job was retested.
    value: ${{ steps.triage.outputs.retested }}
  comment-url:
    description: The address of the comment, if there is one.
    value: ${{ steps.triage.outputs.comment-url }}

# Only this action's own release or source is run. Inputs reach the scripts
# through the environment, so none can become part of one.
runs:
  using: composite
  steps:
    # workflow_run and issue_comment may not save a cache, so without a release
    # each of them builds, until a scheduled run has saved the binary.
    - name: Download the release
      id: release
      if: inputs.from-source != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/internal/release/download.sh"

    - name: Identify the source
      id: source
      if: steps.release.outputs.found != 'true'
      shell: bash
      # hashFiles sees only the workspace, and git is on every kind of runner.
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find go.mod go.sum main.go deploy/actions handlers internal plugin rules -type f | LC_ALL=C sort |
          xargs git hash-object -- | git hash-object --stdin)
        {
          echo "key=ci-triage-$RUNNER_OS-$RUNNER_ARCH-$hash"
          echo "go=$(sed -n 's/^go \([0-9.]*\).*/\1/p' go.mod)"
        } >>"$GITHUB_OUTPUT"

    - name: Restore the binary
      id: cache
      if: steps.release.outputs.found != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/ci-triage-bin
        key: ${{ steps.source.outputs.key }}

    - name: Set up Go
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: ${{ steps.source.outputs.go }}
        cache: false

    - name: Build
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env: {CGO_ENABLED: "0", GOWORK: "off", GOFLAGS: "", GOOS: "", GOARCH: ""}
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -ldflags='-s -w' -o "$RUNNER_TEMP/ci-triage-bin/" .

    # Saved now, so that the workflow's next job finds it whatever happens in this one.
    - name: Save the binary
      if: steps.release.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/ci-triage-bin
        key: ${{ steps.source.outputs.key }}

    - name: Triage
      id: triage
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        TRIAGE_LOGIN: ${{ inputs.login }}
        TRIAGE_FIND: ${{ inputs.find }}
        TRIAGE_PULL: ${{ inputs.pull }}
        TRIAGE_BRANCHES: ${{ inputs.branches }}
        TRIAGE_RULES: ${{ inputs.rules }}
        TRIAGE_BUCKET: ${{ inputs.bucket }}
        TRIAGE_DEFAULT_REPO: ${{ inputs.default-repo }}
        TRIAGE_TRACKERS: ${{ inputs.trackers }}
        TRIAGE_DRY_RUN: ${{ inputs.dry-run }}
      # A misspelt dry-run is an error from the flag, not a reason to write.
      run: |
        set --
        while read -r tracker; do
          if [[ -n $tracker ]]; then set -- "$@" "--tracker=$tracker"; fi
        done <<<"$TRIAGE_TRACKERS"
        "$RUNNER_TEMP/ci-triage-bin/ci-triage" action "$@" \
          --find="${TRIAGE_FIND:-false}" --branches="${TRIAGE_BRANCHES:-false}" --dry-run="${TRIAGE_DRY_RUN:-false}" \
          ${TRIAGE_LOGIN:+"--login=$TRIAGE_LOGIN"} \
          ${TRIAGE_PULL:+"--pull=$TRIAGE_PULL"} \
          ${TRIAGE_RULES:+"--rules=$TRIAGE_RULES"} \
          ${TRIAGE_BUCKET:+"--bucket=$TRIAGE_BUCKET"} \
          ${TRIAGE_DEFAULT_REPO:+"--default-repo=$TRIAGE_DEFAULT_REPO"}
