# What ci-operator, the installer, openshift-tests and the job aggregator print.
version: 1
layout:
  tests:
    # An informing test fails no job, so its listing forgives it.
    - tool: openshift-tests
      heading: '^Informing test failures'
      passed: '^\t\* (?P<name>.*)'
      end:
        - '^Blocking test failures:'
        - '^Writing JUnit report'
        - '^Suite run returned error: '

    - tool: openshift-tests
      total: '^(?:Suite run returned error|error): (?P<failed>\d+) (?:blocking )?fail, '

    # It also lists informing tests, and when too few runs finished, all that passed in them.
    - tool: job-run-aggregator
      heading: '^Test Failed! suite=\[.*?\], testCase=(?P<name>.+)'
      failed:
        - '^Message: Passed \d+ times, failed [1-9]'
        - '^(?:Message: )?(?:\(.*\) )?Failed: (?:Passed \d+ times|Mean disruption)'
      end: '^Message: \*\*\* NON-BLOCKING FAILURE'
      total: '^time="\S+" level=fatal msg="Command failed" error="Some tests failed aggregation'

  consequences:
    # An observer watches beside the steps, and is stopped when they end.
    - steps: '(?:^|[-/])observers?-'
      stages: post
      tests:
        - '^(?:step graph\.)?(?:Store build results into|Build \S+ from the repository|Promote built images|Create the \S+ (?:RPM|release))'

  clues:
    - kind: diagnosis
      lines:
        - '^Message: Passed \d+ times, failed \d+ times'
        - '^(?:Message: )?Failed: (?:Mean disruption|Passed \d+ times)'

    # Why the installer gave up, after a list of every operator's conditions.
    - kind: unavailable
      lines: 'level=(?:error|fatal) msg="?(?:Bootstrap failed to complete|failed to initialize the cluster)'

    - kind: heading
      lines: '^\s+<[\w.]+(?:Error|Err)>: *$'

    - kind: echo
      lines:
        - '^(?:Suite run returned error|error: error running a test suite): '
        - 'Container \S+ exited with code \d+, reason '
        - '^(?:Blocking test failures|Failing tests|Failing invariants|Informing test failures.*):$'
        - 'ContainerFailed one or more containers exited'
        - '^error: non-zero exit code from debug container'

    - kind: trace
      lines:
        - '^Link to (?:step|job) on registry info site: [^"]*$'
        - '^Found \d+ events for Pod '
        - '^\s*\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\] in \[\w+.*\] - \S+:\d+ @ '
        - '^(?:time="\S+" )?level=debug msg='
        - '^\s*"acceptedRisks": "'
        - 'level=info msg="event interval matches '

    # A step of a test that runs against a cluster.
    - kind: external
      lines: '" pod "[^"]*(?:e2e|install|upgrade|payload)[^"]*" failed: '

    - kind: vague
      lines:
        - 'Bootstrap failed to complete: (?:timed out waiting for the condition|context deadline exceeded)'
        - 'Failed to wait for bootstrapping to complete\. '
        - 'failed to initialize the cluster: (?:timed out waiting for the condition|context deadline exceeded)'
        - 'cluster is still being upgraded: '
        - '^fail \[\S+\]: Interrupted by User$'
        - '^Exiting with ret=\d'
        - '\d+ finished with ret=\d'
        - '(?i)^\W*(?:error: )?(?:timed out waiting for the condition|context deadline exceeded|failed to wait for pod)\W*$'
