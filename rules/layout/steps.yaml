# Where steps begin and end, and which failures only follow from others.
version: 1
layout:
  steps:
    - tool: GitHub Actions
      start:
        - '^##\[group\]Run (?P<name>.+)'
        - '^Post job cleanup\.$'
        - '^Cleaning up orphan processes$'
      script_end: '^##\[endgroup\]'
      failed: '^(?:##\[error\]|Error: )Process completed with exit code'
      error: '^##\[error\]'

    - tool: ci-operator
      start:
        - '\] Running step (?P<name>\S+)\.\s*$'
        - '^\S+ \S+ Running pod (?P<name>\S+)$'
        - 'Logs for container \S+ in pod (?P<name>\S+):'
      passed:
        - '\] Step \S+ succeeded after '
        - ' Container (?:setup|test) in pod \S+ completed successfully'
      failed:
        - '\] Step (?P<name>\S+) failed after '
        - ' Container (?P<name>\S+) in pod \S+ failed, exit code'
      epilogue:
        - '\] Some steps failed:'
        - '^error: (?:some steps failed|could not run steps):'
      accounts:
        - '"\S+" pod "(?P<name>[^"]+)" (?:failed|exceeded the configured timeout)'
        - '" (?P<stage>pre|test|post) steps failed: '
        - '^Run multi-stage test (?P<stage>pre|test|post) phase$'
      stages: [pre, test, post]

    # Prow gives the record of its clones in place of the log, if one of them failed.
    - tool: clonerefs
      first_line: '^(?:# FAILED!?|Environment setup|# Cloning \S+/\S+ at \S+)\s*$'
      start: '^# FAILED!?\s*$'
      failed: '^# Error: '

    - tool: Travis CI
      passed: '^The command ".*" exited with 0\.'
      failed:
        - '^The command "(?P<name>.*)" (?:failed and )?exited with [1-9]'
        # The end of a command of several lines, whose quote opened on an earlier one.
        - '(?:^[^"]*(?:"[^"]*"[^"]*)*|")" (?:failed and exited with \d+ during .*|exited with [1-9]\d*)\.$'
        - '^No output has been received in the last '
        - '^The job exceeded the maximum (?:time limit|log length)'

  consequences:
    - steps:
        - '(?:^|[-/])(?:gather|teardown|deprovision|destroy|cleanup|must-gather)(?:[-/]|$)'
        - '(?i)^(?:post |clean ?up\b|tear ?down\b|stop containers|complete job)'
        - '(?i)^(?:upload|archive|publish|collect|dump|export|gather)\b.*\b(?:artifacts?|logs?|results?|reports?|coverage|diagnostics)\b'
        - '^(?:actions/upload-artifact|codecov/codecov-action|dorny/test-reporter|mikepenz/action-junit-report)@'
    # ci-operator reports each of its own steps as a test case.
    - tests:
        - '^(?:operator\.|step graph\.)?Run (?:multi-stage (?:test|step)|template|test) '
        - '^(?:operator\.|step graph\.)?(?:Build (?:the )?image|Clone the correct source|Import the release|Create the release image|Find the input image|Tag the image|All images are built)'
        - '^(?:cluster install\.)?install should succeed: '
        - '^\[sig-sippy\] '
    # kubetest does too.
    - tests: '^(?:e2e\.go[. ]|kubetest2?[. ])?(?:Overall|Test|Up|IsUp|Timeout|Node Tests|(?:Deferred )?TearDown(?: Previous)?|Down|DumpClusterLogs.*|DiffResources)$'
    # A Ginkgo suite runs inside one Go test.
    - tests_after: '^FAIL! -- .*\d+ Passed \| '
