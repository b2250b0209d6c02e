# How test runners report a failed test, and where its output lies, and how they
# count. Items with one tool describe one runner.
version: 1
layout:
  tests:
    - tool: go test
      start: '^=== (?:RUN|CONT|NAME) '
      failed: '--- FAIL: (?:(?P<name>\S+) \(\d|(?P<name>Benchmark\S*)$)'
      end:
        - '--- (?:PASS|SKIP): '
        - '^FAIL *$'
      continues:
        - '^\s'
        # The test's own panic, and its stack.
        - '^panic: .* \[recovered|^\[signal |^goroutine \d|^created by |^\S+\(.*\)$|^exit status 2$'
      suite_failed: 'FAIL\t(?P<suite>\S+)\s+[\d.]+s *$|^FAIL +(?P<suite>[\w.-]+/\S+) +\d+\.\d+s *$'
      suite_passed: '^Ginkgo ran \d+ suites? in |^(?:ok  |\?   )\t\S+\s'

    # The tests that were running at the package's time limit.
    - tool: go test
      heading: '^panic: test timed out after '
      failed: '^\s+(?P<name>Test\S*) \([\dhms.]+\) *$'
      output: around
      end: '^FAIL\s'

    # gotestsum, which may try tests again.
    - tool: go test
      failed: '^=== FAIL: (?:\.|(?P<suite>\S+)) (?P<name>(?:Test|Example|Fuzz)\S*) '
      end:
        - '^=== (?:Errors|Skipped) *$'
        - '^=== FAIL: \S+  \('
        - '^DONE \d+ (?:tests|runs)'
        - '^FAIL \S+(?:\.(?:Test|Example|Fuzz)\S* .*)?$'
      start: '^✖  \S+ \(\S+\)'
      passed: '^PASS (?P<suite>\S*?)\.(?P<name>(?:Test|Example|Fuzz)\S*) \(re-run '
      # After re-runs it counts each attempt, so that line only closes the run.
      total: '^DONE \d+ tests?(?:, \d+ skipped)?, (?P<failed>\d+) failures?|^DONE \d+ runs, '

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
      begin: '^Running Suite: '
      total: '^(?:FAIL|SUCCESS)! .*\d+ Passed \| (?P<failed>\d+) Failed \| '

    - tool: openshift-tests
      failed: '^failed: \(\S+\) \S+ "(?P<name>.*)"'
      output: before
      passed: '^(?:passed|flaked): \(\S+\) \S+ "(?P<name>.*)"'
      end: '^(?:started|skipped): \(?\d'

    - tool: openshift-tests
      heading: '^(?:Failing tests|Failing invariants|Blocking test failures):'
      listed: '^\s*(?:\* )?(?P<name>\[(?:sig-|bz-|Jira:|Feature:|Conformance|Disruptive|k8s\.io|Monitor:).*)'
      end: '^(?:Flaky (?:tests|invariants):|Informing test failures|Writing JUnit report)'

    - tool: pytest
      heading: '^=+ (?:FAILURES|ERRORS) =+ *$'
      failed: '^_+ (?:ERROR collecting (?P<name>(?P<suite>\S+))|(?:ERROR (?:at \w+ of|collecting) )?(?P<name>[^_ ].*?)) __* *$'
      end: '^=+ (?:warnings summary|short test summary|slowest|PASSES|XFAILURES|tests coverage|\d+ (?:failed|passed|error))'
      begin: '^=+ test session starts =+ *$'
      total: '^(?:=+ )?(?:(?:(?P<failed>\d+) failed|\d+ passed)(?:, \d+ [a-z]+)*?(?:, (?P<failed>\d+) errors?)?|(?:\d+ [a-z]+, )*(?P<failed>\d+) errors?)(?:, \d+ (?:rerun|subtests \w+))* in [\d.]+ ?s'

    - tool: pytest
      listed:
        - '^(?:FAILED|ERROR) (?P<name>(?P<suite>\S+\.py)::.+?)(?: - .*)?$'
        # With --verbose, these come at once, and so outlast a run that is cut short.
        - '^(?P<name>(?P<suite>\S+\.py)::.+?) FAILED(?: +\[ *\d+%\])? *$'
        - '^\[gw\d+\] \[ *\d+%\] FAILED (?P<name>(?P<suite>\S+\.py)::.+?) *$'

    # The test that was running when the interpreter crashed or was timed out.
    - tool: pytest
      heading: 'Fatal Python error: |\+{5} Timeout \+{5}'
      failed: '^  File "\S+\.py", line \d+,? in (?P<name>test_\w+) *$'
      output: around
      end: '^Extension modules: '

    - tool: unittest
      failed:
        - '^FAIL: (?P<name>test\w*(?: \((?P<suite>[\w.]+?)(?:\.test\w*)?\).*| \(.*| *$)|Test that .*|Doctest: .*)'
        - '^(?:FAIL|ERROR): (?P<name>\S+ \((?P<suite>[\w.]+?\.\w+?)(?:\.test\w*)?\).*|Failure: .*|[\w.]+\.test\w+) *$'
      end: '^Ran \d+ tests? in '
      total: '^FAILED \((?:failures=(?P<failed>\d+)(?:, )?)?(?:errors=(?P<failed>\d+))?'

    - tool: Jest
      failed: '^\s*● (?:(?P<name>.+ › .+)|(?P<whole>Test suite failed to run))'
      end:
        - '^(?:Test Suites: |Summary of all failing tests)'
        - '● Console *$'
      suite: '^\s*(?:PASS|FAIL) (?:\S+ +)?(?P<suite>\S+\.[cm]?[jt]sx?)(?: \(.*\))? *$'
      total: '^Tests: +(?:(?P<failed>\d+) failed, )?.*\d+ total'

    # A test outside any describe block. "Console" heads what a passing test printed.
    - tool: Jest
      heading: '^\s*FAIL +(?:\S+ +)?\S+\.[cm]?[jt]sx?\b'
      failed: '^  ● (?:(?P<whole>Test suite failed to run)|(?P<name>[^›]+ [^›]+|(?:[^C›\s]|C[^o]|Co[^n]|Con[^s]|Cons[^o])[^›\s]*)) *$'
      end: '^(?:Test Suites: |\s*PASS +\S+\.[cm]?[jt]sx?\b)'

    - tool: Vitest
      failed:
        - '^ ?FAIL  (?P<name>.*?(?P<suite>\S+\.[cm]?[jt]sx?) > .+)'
        - '^ ?FAIL  (?P<name>.*?(?P<suite>\S+\.[cm]?[jt]sx?)) \[ \S+ \] *$'
      end: '^ Test Files  |^⎯+ Unhandled Errors'
      begin: '^ RUN  v\d'
      total: '^ {6}Tests  (?:(?P<failed>\d+) failed|\d+ passed)'

    - tool: Playwright
      failed: '^  \d+\) (?P<name>(?:\[.+?\] › )?(?P<suite>\S+\.[cm]?[jt]sx?):\d+:\d+ › .+?)[ ─]*$'
      begin: '^Running \d+ tests? using \d+ worker'
      total: '^  (?P<failed>\d+) failed *$'

    - tool: Playwright
      heading: '^  \d+ flaky *$'
      passed: '^    (?P<name>\S.* › .+?)[ ─]*$'
      end: '^  \d+ (?:passed|skipped|did not run)\b'

    - tool: Playwright
      heading: '^  \d+ failed *$'
      listed: '^    (?P<name>\S.* › .+?)[ ─]*$'
      end: '^  \d+ (?:flaky|interrupted|passed|skipped|did not run)\b'

    - tool: Mocha
      heading: '^\s+\d+ failing *$'
      failed: &numbered '^ {0,4}\d+\) (?P<name>.*)'
      name_until: ':'
      end: '^(?:npm ERR!|npm error|error Command failed)'
      begin: '^\s+\d+ passing \('
      total: '^\s+(?P<failed>\d+) failing *$'

    - tool: RSpec and Jasmine
      heading: '^Failures: *$'
      failed: *numbered
      end: '^(?:Finished in \d|Pending:|\d+ specs?, \d+ failure)'
      total: '^\d+ (?:example|spec)s?, (?P<failed>\d+) failures?(?:, \d+ pending(?: specs?)?)?(?:, (?P<failed>\d+) errors? occurred)?'

    - tool: PHPUnit
      heading: '^There (?:was 1|were \d+) (?:failure|error)s?: *$'
      failed: *numbered
      end: '^(?:FAILURES!|ERRORS!|There (?:was 1|were \d+) (?:skipped|risky|incomplete|warning))'
      begin: '^PHPUnit \d\S* .*by Sebastian|^JUnit version \d'  # JUnit 4 reports alike
      total: '^Tests: \d+, Assertions: \d+(?:, Errors: (?P<failed>\d+))?(?:, Failures: (?P<failed>\d+))?'

    - tool: minitest
      failed: '^(?:\s+\d+\) (?:Failure|Error)|Failure): *$'
      end: '^(?:\d+ (?:runs|tests), \d+ assertions|(?:bin/)?rails test \S+:\d+)'
      total: '^\d+ (?:runs|tests), \d+ assertions, (?P<failed>\d+) failures, (?P<failed>\d+) errors'

    # Under Rails.
    - tool: minitest
      heading: '^# Running: *$'
      failed: '^Error: *$'
      end: '^(?:\d+ runs, \d+ assertions)'

    # test-unit, which counts as minitest does.
    - tool: minitest
      failed: '^(?:Failure|Error): (?P<name>test.*?\((?P<suite>[A-Z][\w:]*)\))(?::.*)?$'
      end: '^={79}$'

    - tool: PHP run-tests
      failed: '^FAIL (?P<name>.+ \[(?P<suite>\S+\.phpt)\]) *$'
      output: before
      begin: '^={8}DIFF={8}$'
      passed: '^XFAIL .+\.phpt\]'

    - tool: Common Test
      failed: '^(?P<name>\w+:\w+) failed(?: on line \d+)?$'
      continues: '^Reason: |^\s'

    - tool: Pest
      failed: '^ {2,3}FAILED  (?P<name>(?P<suite>[\w\\]+) > .+?)(?: {2,}\w*)? *$'
      total: '^  Tests: +(?P<failed>\d+) failed'

    - tool: ExUnit
      failed: '^\s+\d+\) (?P<name>(?:doc)?test .+ \((?P<suite>[A-Z][\w.]+)\)) *$'
      end: '^Finished in \d'
      total: '^(?:\d+ \w+, )*\d+ tests?, (?P<failed>\d+) failures?'

    - tool: Maven Surefire
      failed:
        - '^(?:\[ERROR\] |Error: +)?(?P<name>[\w$]+(?:\[.*\])?\((?P<suite>[\w$]+\.[\w.$]*[A-Z][\w$]*)\))(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!'
        - '^(?:\[ERROR\] |Error: +)?(?P<name>(?:(?P<suite>[\w.$]+)\.[a-z][\w$]*|[\w.$]+)(?:[(\[{].*?)?)(?: --)? +Time elapsed: .*<<< (?:FAILURE|ERROR)!'
      end:
        - 'Tests run: \d+, Failures: '
        - '^(?:\[INFO\] )?(?:Results ?:|Running [a-z]+\.)'
      begin: '^(?:\[INFO\] )? T E S T S *$'
      suite: '^(?:\[INFO\] )?Running (?P<suite>[a-z]\w*\.[\w.$]+) *$'
      total: 'Tests run: \d+, Failures: (?P<failed>\d+), Errors: (?P<failed>\d+), Skipped: \d+(?:, Flakes: \d+)? *$'

    # With rerunFailingTestsCount.
    - tool: Maven Surefire
      heading: '^(?:\[WARNING\] |Warning: +)?(?:Flakes|Flaked tests): *$'
      passed: '^(?:\[WARNING\] |Warning: +)?(?P<name>[\w.$]+(?:\(.*\))?) *$'
      end: 'Tests run: \d+, Failures: '

    - tool: Gradle
      failed: '^(?P<name>(?P<suite>[\w.$]+(?: [\w.$]+)*)(?:\[[\w, ]+\])? > .+) FAILED *$'
      end:
        - '^> Task :'
        - ' > .+ (?:PASSED|SKIPPED|STARTED) *$'
      total: '^\d+ tests? completed, (?P<failed>\d+) failed'

    - tool: cargo test
      failed: '^---- (?P<name>.+) stdout ---- *$'
      listed: '^test (?P<name>.+) \.\.\. FAILED *$'
      end: '^failures: *$'
      begin: '^running \d+ tests? *$'
      total: '^test result: \w+\. \d+ passed; (?P<failed>\d+) failed'

    # The closing list, which is all there is with --nocapture.
    - tool: cargo test
      heading: '^failures: *$'
      listed: '^    (?P<name>[\w:]+|\S+\.rs - .*\(line \d+\))$'
      end: '^test result: |^---- .+ stdout ---- *$'

    - tool: cargo test
      heading: '^running \d+ tests? *$'
      failed: '^thread ''(?P<name>[\w:]+)'' (?:\(\d+\) )?has overflowed its stack'
      continues: '^fatal runtime error: '
      end: '^test result: '

    - tool: cargo-nextest
      begin: '^\s+Starting \d+ tests? across '
      listed: '^\s+FAIL \[ *[\d.]+s\] (?:\(.*\) )?(?P<name>.+)'
      total: '^\s+Summary \[ *[\d.]+s\] \S+ tests? run: \d+ passed(?: \(.*?\))?(?:, (?P<failed>\d+) failed)?(?:, (?P<failed>\d+) timed out)?'

    - tool: TAP
      failed: '^\s*not ok \d+ (?:- )?(?P<name>[^#]+?)\s*(?:# time.*|# in \d.*)?$'
      end:
        - '^\s*ok \d+ '
        - '^# (?:failed|tests) '
      continues: '^[#\s]'
      begin: '^TAP version \d|^1\.\.\d+$'
      total: '^# fail +(?P<failed>\d+) *$'

    - tool: node --test
      heading: '^(?:✖ failing|Failed) tests: *$'
      suite: '^test at (?P<suite>\S+?):\d+:\d+ *$'
      failed: '^✖ (?P<name>.+) \([\d.]+ms\) *$'
      continues: '^\s'
      begin: '^ℹ tests \d'
      total: '^ℹ fail (?P<failed>\d+) *$'

    - tool: Test::More
      failed: '^#   Failed test ''(?P<name>.+)'' *$'
      continues: '^#'
      total: '^# Looks like you failed (?P<failed>\d+) tests? of '

    # A name stands alone above its test's report, where no pattern can tell it.
    - tool: AVA
      failed: '^  ✘ \[fail\]: (?P<name>.+?)(?: (?:Error thrown in test|Rejected promise returned by test))? *$'
      total: '^  (?P<failed>\d+) tests? failed *$'

    - tool: JUnit console
      heading: '^Failures \(\d+\): *$'
      failed: '^  JUnit \w+:(?P<name>(?P<suite>[^:]+):.+)'
      end: '^Test run finished after '
      begin: '^[├└]─ JUnit \w+'
      total: '^\[ +(?P<failed>\d+) tests failed +\]'

    - tool: CTest
      failed: 'Test +#\d+: (?P<name>\S+) \.*(?:(?:Subprocess|Child) \w+)?\*\*\*(?:Failed|Exception|Timeout|Not Run +\d)'
      end:
        - '^\s+Start +\d+: '
      begin: '^Test project \S'
      passed: 'Test +#\d+: (?P<name>\S+) \.* +Passed '
      total: '% tests passed, (?P<failed>\d+) tests? failed out of '

    - tool: GoogleTest
      start: '^\[ RUN      \] '
      failed: '^\[  FAILED  \] (?P<name>(?P<suite>[^ ,.]+)[^ ,]*).* \(\d+ ms\)'
      end: '^\[(?: +OK |-+|=+)\] '
      total: '^ ?(?P<failed>\d+) FAILED TESTS? *$'

    - tool: dotnet test
      failed: '^  Failed (?P<name>\S.*) \[[^\]]*\d ?m?s\] *$'
      end: '^(?:  (?:Passed|Skipped) \S|Failed! +- Failed:|Test Run Failed\.)'
      total: '^(?:Failed|Passed)! +- Failed: +(?P<failed>\d+), '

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
      total: '^(?:\[info\] )?Tests: succeeded \d+, failed (?P<failed>\d+), '

    - tool: Ant
      failed: '^ +\[junit\] Testcase: (?P<name>\S+\((?P<suite>[\w.$]+)\)):\s+(?:FAILED|Caused an ERROR)'
      end: '^ +\[junit\] (?:Testcase: |Testsuite: |Test \S+ FAILED|Running )'
      continues: '^ +\[junit\]'

    - tool: Boost.Test
      listed: '\): (?:fatal )?error: in "(?P<name>[^"]+)": '

    - tool: doctest
      failed: '^TEST CASE:  (?P<name>.+)'
      end: '^={79}$'
      total: '^\[doctest\] test cases: .*\| +(?P<failed>\d+) failed'

    # Without ^, as progress bars start so too, and each would be read to its end.
    - tool: Meson
      failed: '\d+/\d+ (?P<name>\S.*?) +(?:FAIL       |TIMEOUT    |ERROR      ) *\d+\.\d\ds\b'
      end:
        - '\d+/\d+ \S.* (?:OK         |SKIP       ) *\d+\.\d\ds\b'
        - '^(?:Summary of Failures:|Ok: +\d)'

    - tool: testthat
      failed: '^(?:── (?:\d+\. )?)?(?:Failure|Error) \(\W?(?P<suite>test[\w.-]+\.[Rr]):\d[^)]*\): (?P<name>.+?)[ ─]*$'
      end: '^(?:─{20}|══ |(?:── )?(?:Warning|Skip) \(|\[ FAIL \d)'
      total: '^\[ FAIL (?P<failed>\d+) \| WARN '

    - tool: Cucumber and behave
      heading: '^Failing [Ss]cenarios:$'
      listed: '^(?:cucumber |behave |  )(?:.* )?(?P<suite>\S+\.feature):\d+ +(?:# Scenario(?: Outline)?: )?(?P<name>\S.*)'
      end: '^\d+ (?:scenarios?|features?) '

    - tool: EUnit
      failed: '^ +(?P<name>(?P<suite>\w+): ?\S.*?)\.\.\.\*failed\*$'
      continues: '^(?:in (?:function|call from) |\*\*|  +[^ \w]|  output:)'

    - tool: busted
      failed: '^(?:Failure|Error) (?:->|→) (?P<suite>\S+\.(?:lua|moon)) @ \d+$'
      end: '^(?:Pending (?:->|→) |\d+ success)'

    - tool: ERT
      failed: '^   FAILED +\d+/\d+  (?P<name>\S+)'
      output: before
      end: '^   (?:passed|skipped) +\d+/\d+ '

    - tool: Bazel
      listed: '^(?P<name>//\S+) +(?:FAILED|TIMEOUT) in '
      total: '^Executed \d+ out of \d+ tests?: .*?(?P<failed>\d+) fails? (?:locally|remotely)'

  summaries:
    - test: events should not repeat pathologically
      event: 'event happened \d+ times, something is wrong'
    - test: Monitor cluster while tests execute|should not change condition/
      event: '^\w{3} \d\d [\d:.]+ (?:- \S+\s+)?E '
