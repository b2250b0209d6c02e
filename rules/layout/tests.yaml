# How test runners report a failed test, and where its output lies.
version: 1
layout:
  tests:
    - tool: go test
      start: '^=== (?:RUN|CONT|NAME) '
      failed: '--- FAIL: (?P<name>\S+) \(\d'
      end:
        - '--- (?:PASS|SKIP): '
        - '^FAIL(?:\t| *$)'

    - tool: gotestsum
      failed: '^=== FAIL: \S+ (?P<name>(?:Test|Example|Fuzz)\S*) '
      end:
        - '^=== (?:Errors|Skipped) *$'
        - '^DONE \d+ (?:tests|runs)'

    - tool: Ginkgo
      failed:
        - '• \[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\] '
        - '•!? (?:Failure|Panic)(?: in Spec \w+ \(\w+\))? \[\d'
        - '^(?P<name>\[\w*(?:Before|After)Suite\]) \[(?:FAILED|PANICKED|TIMEDOUT)\]'
      output: around
      listed: '^\s*\[(?:FAIL|Fail|PANICKED!|Panic!|TIMEDOUT)\] (?P<name>.*(?:\[It\]|Each\]|Suite\]|All\]).*?)\s*$'
      end:
        - '^-{30,31} *$'
        - '^Summarizing \d+ Failure'

    - tool: openshift-tests
      failed: '^failed: \(\S+\) \S+ "(?P<name>.*)"'
      output: before
      passed: '^(?:passed|flaked): \(\S+\) \S+ "(?P<name>.*)"'
      end: '^(?:started|skipped): \(?\d'

    - tool: openshift-tests summary
      heading: '^(?:Failing tests|Failing invariants|Blocking test failures):'
      listed: '^\s*(?:\* )?(?P<name>\[(?:sig-|bz-|Jira:|Feature:|Conformance|Disruptive|k8s\.io|Monitor:).*)'
      end: '^(?:Flaky (?:tests|invariants):|Informing test failures|Writing JUnit report)'

    - tool: pytest
      heading: '^=+ (?:FAILURES|ERRORS) =+ *$'
      failed: '^_+ (?:ERROR (?:at \w+ of|collecting) )?(?P<name>[^_ ].*?) __* *$'
      end: '^=+ (?:warnings summary|short test summary|slowest|PASSES|XFAILURES|tests coverage|\d+ (?:failed|passed|error))'

    - tool: pytest summary
      listed: '^(?:FAILED|ERROR) (?P<name>\S+\.py::.+?)(?: - .*)?$'

    - tool: unittest
      failed:
        - '^FAIL: (?P<name>test\w*(?: \(.*| *$)|Test that .*|Doctest: .*)'
        - '^(?:FAIL|ERROR): (?P<name>\S+ \([\w.]+\.\w+\).*|Failure: .*|[\w.]+\.test\w+) *$'
      end: '^Ran \d+ tests? in '

    - tool: Jest
      failed: '^\s*● (?P<name>.+ › .+|Test suite failed to run)'
      end:
        - '^\s*(?:PASS|FAIL) +\S+\.[cm]?[jt]sx?\b'
        - '^(?:Test Suites: |Summary of all failing tests)'
        - '● Console *$'

    - tool: Jest, a test outside any describe block
      heading: '^\s*FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b'
      failed: '^  ● (?P<name>[^›]+ [^›]+) *$'
      end: '^(?:Test Suites: |\s*PASS +\S+\.[cm]?[jt]sx?\b)'

    - tool: Vitest
      failed: '^ ?FAIL  (?P<name>.*\.[cm]?[jt]sx? > .+)'
      end: '^ Test Files  '

    - tool: Playwright
      failed: '^  \d+\) (?P<name>\[.+\] › .+?)[ ─]*$'
      end: '^  \d+ (?:failed|flaky) *$'

    - tool: Mocha
      heading: '^\s+\d+ failing *$'
      failed: &numbered '^ {0,4}\d+\) (?P<name>.*)'
      name_until: ':'
      end: '^(?:npm ERR!|npm error|error Command failed)'

    - tool: RSpec and Jasmine
      heading: '^Failures: *$'
      failed: *numbered
      end: '^(?:Finished in \d|Pending:|\d+ specs?, \d+ failure)'

    - tool: PHPUnit
      heading: '^There (?:was 1|were \d+) (?:failure|error)s?: *$'
      failed: *numbered
      end: '^(?:FAILURES!|ERRORS!|There (?:was 1|were \d+) (?:skipped|risky|incomplete|warning))'

    - tool: minitest
      failed: '^(?:\s+\d+\) (?:Failure|Error)|Failure): *$'
      end: '^(?:\d+ (?:runs|tests), \d+ assertions|(?:bin/)?rails test \S+:\d+)'

    - tool: minitest under Rails
      heading: '^# Running: *$'
      failed: '^Error: *$'
      end: '^(?:\d+ runs, \d+ assertions)'

    - tool: ExUnit
      failed: '^\s+\d+\) (?P<name>(?:doc)?test .+ \([A-Z][\w.]+\)) *$'
      end: '^Finished in \d'

    - tool: Maven Surefire
      failed:
        - '^(?:\[ERROR\] |Error: +)?(?P<name>[\w.$]+(?:[(\[{].*?)?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!'
      end:
        - 'Tests run: \d+, Failures: '
        - '^(?:\[INFO\] )?(?:Results ?:|Running [a-z]+\.)'

    - tool: Gradle
      failed: '^(?P<name>[\w.$]+(?: [\w.$]+)* > .+) FAILED *$'
      end:
        - '^\d+ tests? completed, '
        - '^> Task :'
        - ' > .+ (?:PASSED|SKIPPED|STARTED) *$'

    - tool: cargo test
      failed: '^---- (?P<name>.+) stdout ---- *$'
      listed: '^test (?P<name>.+) \.\.\. FAILED *$'
      end: '^(?:failures: *$|test result: )'

    - tool: cargo-nextest
      listed: '^\s+FAIL \[ *[\d.]+s\] (?:\(.*\) )?(?P<name>.+)'

    - tool: TAP
      failed: '^\s*not ok \d+ (?:- )?(?P<name>[^#]+?)\s*(?:# time.*|# in \d.*)?$'
      end:
        - '^\s*ok \d+ '
        - '^# (?:failed|tests) '

    - tool: CTest
      failed: 'Test +#\d+: (?P<name>\S+) \.*\*\*\*(?:Failed|Exception|Timeout)'
      end:
        - '^\s+Start +\d+: '
        - '% tests passed, '

    - tool: GoogleTest
      start: '^\[ RUN      \] '
      failed: '^\[  FAILED  \] (?P<name>[^ ,]+).* \(\d+ ms\)'
      end: '^\[(?: +OK |-+|=+)\] '

    - tool: dotnet test
      failed: '^  Failed (?P<name>\S.*) \[[^\]]*\d ?m?s\] *$'
      end: '^(?:  (?:Passed|Skipped) \S|Failed! +- Failed:|Test Run Failed\.)'

    - tool: XCTest
      start: '^Test Case ''.*'' started'
      failed: '^Test Case ''(?P<name>.+)'' failed \('
      end: '^Test (?:Case ''.*'' passed|Suite '')'

    - tool: clojure.test
      failed: '^(?:FAIL|ERROR) in \((?P<name>[^)]+)\) \('
      end: '^(?:Ran \d+ tests containing|lein test [^:])'

    - tool: ScalaTest
      failed: '^(?:\[info\])?\s*- (?P<name>.+) \*\*\* FAILED \*\*\*'
      end: '^\[info\] (?:- |Run completed|Tests: succeeded)'

    - tool: Bazel
      listed: '^(?P<name>//\S+) +(?:FAILED|TIMEOUT) in '

  summaries:
    - test: events should not repeat pathologically
      event: 'event happened \d+ times, something is wrong'
    - test: Monitor cluster while tests execute|should not change condition/
      event: '^\w{3} \d\d [\d:.]+ (?:- \S+\s+)?E '
