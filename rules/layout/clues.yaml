# How strongly a line points at the cause of a failure. A line takes its
# strongest kind, unless it is also harmless or an echo.
version: 1
layout:
  clues:
    - kind: crash
      lines:
        - '^(?:panic|fatal (?:runtime )?error): '
        - &build-failed '^FAIL\s+\S+ \[build failed\]'
        - 'Segmentation fault|Aborted \(core dumped\)|Bus error|Illegal instruction'
        - '^signal: (?:killed|segmentation|abort)|^Killed$|: line \d+: +\d+ (?:Killed|Aborted)'
        - '(?:ERROR|WARNING): \w+Sanitizer: |^WARNING: DATA RACE'
        - 'Fatal Python error|^INTERNALERROR>|The forked VM terminated|JavaScript heap out of memory'
        - '^⎯+ Unhandled Errors|^Vitest caught \d+ unhandled error'
        - 'Process did not finish before \S+ timeout'

    - kind: timeout
      lines:
        - 'Process did not finish before \S+ timeout'
        - '^No output has been received in the last |^The job exceeded the maximum time limit'
        - 'has exceeded the maximum execution time of |^##\[error\]The action .*has timed out'
        - '^WARNING: \w+ could not run to completion because the timeout was exceeded'
        - '^ERROR: Job failed: execution took longer than |^Build timed out \(after |^Cancelling nested steps due to timeout'
        - '^Too long with no output \(exceeded '
        - '^Pod running timeout|The job (?:running on runner .* )?has exceeded the maximum'

    - kind: cancel
      lines: '^(?:##\[error\]|Error: )The operation was canceled'

    - kind: heading
      lines:
        - '^\s*(?:Error: )?(?:expect|expect\.\w+)\([\w.()]*\)\.[\w.]+\([\w., ]*\)(?: failed)?(?: // .*)?$'
        - '^\s*[-+] (?:Expected|Received|Snapshot) +[-+] \d+$|^\s*Snapshot name: |^\s*(?:Expected|Expecting(?: actual)?):\s*$'
        - '^(?:E +|\s*)[\w.$]*(?:Error|Exception): *$|\b[Tt]he following\b.*:$'
        - 'panicked at \S+:\d+:\d+:$'
        - '^\s*(?:\[FAILED\] |fail \[\S+\]: )(?:Unexpected error:|Expected|Expected success, but got an error:)? *$|^\s*<\*?[\w.]+ \| .*>: *$'
        - '^CMake Error at \S+ \(\w+\):$'
        - '^A problem occurred (?:evaluating|configuring) |^Execution failed for task \S+\.$|^\W*ERROR: LoadError: *$'
        - 'Expected values to be (?:strictly |loosely )?(?:deep-)?equal:$|^\s*Failure/Error: |^\S+:\d+: Failure$|^Failed$'
        - '^(?:Error:|\[ERROR\])(?: \S+)? \S+\.\w+:\d+:\d+$|^\s+executing "\S+" at <.*>:$'
        - '^\s+Error:(?: {2,}\t?|\t+)(?:Not equal|Received unexpected error): *$'
        - '^unformatted: File would be reformatted|^⎯+ Unhandled \w+ ⎯+$|^Vitest caught |^This might cause false positive tests'
        - '^(?:##\[error\])?\W*(?:[\w ]{0,60}\b(?:[Ee]rrors?|Failure|failed|[Ww]arning, treated as error)|What went wrong|error during build):\s*$'
        - '^(?:##\[error\]|Error: )[A-Z ]+ FAILED:\s*$'
        - 'Some problems were encountered while processing the POMs:'
        - &gomega '^\s*(?:\[FAILED\] |fail \[\S+\]: )?(?:Timed out|Failed) after \d+\.\d{3}s\.$|^\s+(?:Unexpected error|Expected success, but got an error):$'
        - '^\s*Expected(?: success, but got an error:)?$'
        - '^\* checking .* \.\.\. ERROR$'
        - '^\s*Assert\.\w+\(\) Failure(?:: \w+ (?:differ|are equal))?$|^\s*Test method \S+ threw exception: *$'
        - &phpstan '^  Line {3,}\S+\.php\b'

    - kind: reason
      lines:
        - '^\s*\[FAILED\] |^fail \[\S+:\d+\]: '
        - '^\s*\w{3} +\d+ [\d:.]+: FAIL: '  # Kubernetes' framework
        - '^\s+Error:(?: {2,}\t?|\t+)\S'
        - *gomega

    - kind: logged
      lines: '^\s+\S+_test\.go:\d+: '

    - kind: diagnosis
      lines:
        # Compilers and type checkers: a place, then an error.
        - '[^\s\d]:\d+(?::\d+)?:? (?:- )?(?:fatal |syntax |parse )?(?:[Ee]rror|ERROR)\b'
        - '\(\d+(?:,\d+)*\) ?: (?:fatal )?error\b'
        - '^(?:##\[error\]|\[ERROR\] (?:\S+ )?|\[ant:\w+\] | +)?[\w@.+/\\-]+\.[A-Za-z]\w*:\d+:\d+: \S'
        - '\berror (?:[A-Z]{1,5}\d{3,5}:|\[\w+\]:)|\berror\[E\d+\]'
        - '^(?:##\[error\]|vet: )?\S+\.go:\d+:\d+: '
        - '(?:\[(?:ERROR|error)\]|Error:|^e:|❌|⨯) +(?:file://)?\S+\.\w+: ?[\[(]?\d+'
        - '^[\w-]+\.[a-z]+/[\w./-]+: cannot \w'
        - '^(?:ERROR|Error) in \S|Module not found: '
        - '\bundefined reference to |^Undefined symbols for |\bLibrary not loaded: |\bld: (?:cannot find|library not found)'
        - '^CMake Error|^configure: error: |meson\.build:\d+'
        - '(?:Parse|Fatal) error: '
        - '^\*\* \(\w[\w.]*\) '
        - '^! (?:LaTeX Error|Undefined control sequence|Package \w+ Error)'
        # Linters and formatters.
        - '^\s+\d+:\d+\s+(?:error|✖)\s'
        - '\S:\d+:\d+: [EFWCBN]\d{3,4}\b'
        - '\S:\d+:\d+: [CEFW]: '
        - '\S:\d+(?::\d+)?:? (?:MD|SC)\d{3}'
        - '\^-+\^? SC\d{4}'
        - '^ERROR: \S+?(?:\[\d+, \d+\]|:\d+:\d+)'
        - '^\s*\d+ \| ERROR +\|'
        - *phpstan
        - '^(?:[Ww]ould reformat:? |Diff in \S+)|^unformatted: File would|^\[warn\] \S+\.\w+$'
        - '^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Za-z\x60]'
        - '^\s*\d+\. \[L\d+\] +(?:[3-5]\d\d +)?http|^\s*\[(?:✖|[45]\d\d)\] +http'
        - '(?:Internally linking to|[Ee]xternal link) \S+.* (?:does not exist|failed)'
        # Failed checks.
        - '^#\s+Failed test\b|^\S+:\d+: Failure$'
        - '^\s+\w+\.go:\d+: (?:[Ff]ailed|[Uu]nable|[Cc]ould not|[Uu]nexpected|[Tt]imed out)\b'
        - 'Assertion(?:Failed)?Error|ComparisonFailure|Failed asserting that |[Aa]ssertion (?:.* )?[Ff]ailed'
        - '^E {3,}\S'
        - '^\s*Failure/Error: '
        - '^\s*expect\(.*\)\.\w+'
        - '\b[Ee]xpected\b.*\b(?:but (?:got|was|found|received)|got\b|to (?:be|equal|eq|match|contain|have|include|throw|eventually)\b)'
        - 'thread ''.*'' (?:\(\d+\) )?panicked at '
        - '\*\*\* FAILED \*\*\*|Assert\.\w+\(\) Failure'
        - '^Failure \(test_|^── (?:\d+\. )?(?:Failure|Error)\b'
        - '^CONFLICT \('
        - '^\*\*(?:error|exit|throw):\S|\(ert-test-failed\b'
        - '^==\d+== (?:Invalid (?:read|write|free)|Conditional jump|.* are definitely lost in loss record)'
        - '^\s*(?:lua: )?[\w./-]+\.lua:\d+: \S|^Failed example:$|^\*\*\* Failed! Falsi|\.hs:\d+:[\d-]+: (?:Warning|Suggestion): [A-Z]'

    # Package managers name what they lack, whether it is missing or out of reach.
    - kind: unavailable
      lines:
        - 'Could not find a version that satisfies|No matching (?:distribution|version) found'
        - 'Could not (?:find|resolve|transfer) (?:artifact|dependencies|gem|compatible versions)|could not find compatible versions'
        - 'Your requirements could not be resolved|unable to resolve dependency tree|failed to select a version'
        - '^E: (?:Unable to|Package|Failed to|Version)'
        - 'An error occurred during the fetch of repository| which failed to fetch\b|^CMake Error at \S+(?:-gitclone|/download-[\w-]+|/FetchContent)\.cmake:'
        - 'ERROR: could not get https://|^FAILED: (?:\[code=\d+\] )?\S+-stamp/\S+-download\b'
        - ': fetching \w+ rule //|no such package .@.*[Ee]rror downloading'
        - 'failed: unable to finalize action: Download of |: error : The feed .* multiple attempts to download'
        - '^FAIL\s+\S+ \[setup failed\]'

    - kind: error
      lines:
        - '(?:^|[\s\]):|>])(?:[Ee]rror|ERROR|[Ff]atal|FATAL|CRITICAL)(?:\[[\w-]+\]| \w+)? ?[:!] *\S'
        - '^\W{0,8}(?:ERROR|FATAL|ERRO|FATA)\b.*\w'
        - '\[(?:ERROR|error|FATAL|fatal)\] *\S'
        - '^\s*error \S| - (?:ERROR|CRITICAL) +- \S'
        - '^##\[error\]\S'
        - '\bE(?:NOENT|ACCES|PERM|EXIST|NOTDIR|ISDIR): \w'
        - '(?:level|severity)"?[=:]"?(?:error|fatal)'
        - '^F\d{4} \d\d:'
        - '^Caused by: |Caught exception'
        - '^npm (?:ERR!|error) \S|ERR_PNPM_|^E: [A-Z]'
        - '^Error in .* :|^(?:Error|Failure):$'
        - '^\W{0,8}(?:\w+\W+)?(?:FAIL|FAILED|FAILURE)\b\W+\w'
        - '\w.* FAILED$'
        - '^\s*not ok \d+'
        - '^\s*(?:✗|✘|✖|✕|×|❌|\[✖\]) *\S'
        - ': (?:command not found|not found|No such file or directory|No space left on device|Permission denied|unbound variable|syntax error)'
        - 'is not recognized as (?:an internal|the name)'
        - '\*\*\* (?:No rule to make target|No targets|missing separator)'
        - '^\s*(?:Could not|Couldn''t|Cannot|Can''t|Unable to|Failed to) \w'
        - '^Execution failed for task|^Warning, treated as error'
        - '^\s*(?:Compiling|Downloading|Installing|Fetching|Unpacking) (?:\S+ ){1,3}failed\b'
        - '\bfailed on line \d|\bfailed with (?:error|reason)|^Reason: '
        - '\(HTTP 4\d\d\)\s*$|^HTTP 4\d\d: [A-Z]'
        - '(?i)\b(?:broken|dead) links?\b|\blink.* (?:is broken|failed)'
        - '\.{3,} ?(?:Failed|ERROR|\*failed\*)'
        - '^\s*\[-\] .* \d+m?s\b|\[FAIL\]$'
        - ' at \S+ line \d+\.$'
        - '\bat line \d+,? column \d+'
        - '^\s+\^ [A-Z]\w+ \S'
        - '(?i)\w (?:state|status): (?:error|failed)$'
        - '^No output has been received|^The job exceeded the maximum'

    - kind: exception
      lines:
        - '(?:^\s*|: |\] |" |=> )(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)'
        - '^(?:E +)?(?:[a-z_]\w*\.)+[A-Z][a-z]\w+: \S'
        - '^\s+(?:[a-z]\w*\.)+[A-Z][\w$]* at \w+\.\w+:\d+$'
        - '^Exception in thread |Uncaught |Unhandled (?:exception|rejection)'
        - '\((?:\w+::)*\w+Error\)$'

    - kind: hint
      lines:
        - '(?i)(?:^|[^\w./-])(?:errors?|fail(?:s|ed|ures?|ing)?|fatal|exception)(?:$|[^\w./-]|\.(?:$|\W))'
        - '(?i)\b(?:cannot|can''t|could not|couldn''t|unable to|not (?:found|installed|supported|allowed|permitted|exist|match)|did not find|disallowed|must (?:not )?be)\b'
        - '(?i)\b(?:invalid|illegal|unexpected|undefined|unknown|unrecognized|unsupported|missing|mismatch|conflicts?|violations?)\b'
        - '(?i)\b(?:OOMKilled|denied|refused|forbidden|unauthorized|timed out|no such|out of (?:date|memory)|too (?:long|many|large))\b'
        - '^(?:\S+\.\w+|\s+\S+\.(?:[^\Wg]|g[^\Wo])\w*):\d+(?::\d+)?:? \S'  # but all that a Go test logs has a place
        - '^(?:\[warn\]|WARNING:) \S+\.\w+\b'
        - '^No \w+ (?:found|specified)'
        - '^diff (?:--git |-u |current/)|^--- Expected'

    - kind: echo
      lines:
        - '(?i)\bexit(?:ed)?(?: with)?(?: a)?(?: non-zero)?(?: exit| error)? (?:code|status|value):? ?\(?-?\d+\)?[^\w"]*$'
        - *build-failed
        - '\bcommand \(.*\) .* exited \(\d+\)$'
        - '(?:" |failed and )exited with \d+|^Done\. Your build|^Your build has been stopped|returned (?:a )?non-zero (?:exit status|code)'
        - 'make(?:\[\d+\])?: \*\*\* (?:\[|Waiting)|recipe for target .* failed|^ninja: build stopped'
        - '^(?:FAIL|FAILED|FAILURES!|ERRORS!|Failures:|Failed tests:|Tests in error:)\s*$|^FAIL\s+\S+\s+[\d.]+s$'
        - '^FAILED \((?:failures|errors)=|^FAIL! -- |^test result: FAILED'
        - 'BUILD FAIL(?:ED|URE)|^FAILURE: Build|\*\* (?:TEST|BUILD) FAILED \*\*|^Finished: FAILURE|marked build as failure|^Build FAILED'
        - ' FAILURE \[ *[\d.:]+ ?(?:s|min)\]|COMPILATION ERROR|There (?:are|were) (?:test failures|failing tests)|Compilation fail(?:ed|ure)(?::? *$|;)'
        - '^> Task \S+ FAILED$'
        - 'Tests run: \d+, Failures: |^Test(?:s| Suites): +\d+ failed|\d+ tests? completed, \d+ failed|^=+ .*\d+ (?:failed|errors?)\b.* in \d'
        # Counts of what failed.
        - '(?i)^\W*(?:error\W+)?(?:\d+|one|two|three) (?:errors?|problems?|failing|failed)\b'
        - '(?i)\b(?:found|encountered|with) \d+ (?:error|problem|violation|failure|issue)s?\b|\d+ errors? generated'
        - '(?i)\b(?:\d+|some|one or more)(?: of \d+)? (?:\w+ )?(?:tests?|tasks?|checks?|specs?|targets?)(?: have| has)? failed\b'
        - '(?i)^[^\w#]*(?:failed|failures?|errors?)\W+\d+(?: (?:tests?|files?)\b|\W*$)'
        - '\d+ (?:examples|tests|specs|runs|assertions), \d+ fail'
        - '(?i)^\W*(?:\w+\W+)?(?:build|tests?|job|command) failed\W*$|\bbuild failed: https?://\S+$'
        - '^error Command failed|^info Visit '
        - '^npm (?:ERR!|error) (?:code|errno|Exit status|Failed at|Test failed|Lifecycle|path|workspace|location|command|node|npm|argv|Linux|Darwin|\S+@\S+ \S+: `)|ELIFECYCLE'
        - '^npm ERR! +(?:This is|If |Make sure|not with|Tell the|You can get|Or if|There is likely|Please include|/)'
        - '^error: (?:aborting due to|[Cc]ould not compile|build failed|test (?:run )?failed|process didn''t exit)'
        - 'ld returned \d+ exit status|linker command failed'
        - '^(?:rake|rails) aborted!|^Execution halted|^Traceback \(most recent call last\)|Configuring incomplete'
        - 'InvocationError|^ERROR: +\S+: commands failed'
        - 'wrapped process failed|failed to execute wrapped command|Error executing test process|Some steps failed|\] Step .* failed after |Reporting job state'
        - '^could not wait for build: .*DockerBuildFailed: [\w ]+\.$'
        - '^Errors while running CTest|^The following tests FAILED|^rspec \./|^\[  FAILED  \] (?:\d+ tests?, listed|\S+$|.* \(\d+ ms\)$)|^Result: FAIL$'
        - '^Failed \d+/\d+ subtests|^  Failed tests?: +\d|^Dubious, test returned '
        - '^\W*Test suite failed to run\s*$'
        - '^Execution failed for task ''\S*[Tt]est''|^error: \d+ (?:blocking )?fail, '
        - '^  evaluation failed :\(|\] Build \S+ failed, printing logs:|^Stage ".*" skipped due to earlier failure'
        - '^Test Suite Failed|^ERROR: Job failed|^nox > Session \S+ failed\.$'
        - '^Error: Multiple errors returned$|: The following error occurred while executing this line:$'
        - 'Error: Error applying plan:$|CREATE_FAILED \W+Resource creation cancelled'
        - '^\[ FAIL \d+ \| WARN |== ERROR SUMMARY: |^PHPCBF CAN FIX |^\d+ hints?$'
        - '^npm (?:ERR!|error) syscall |\] Ran for \d\S* *$|could not run steps: some steps failed:'
        - '^Error: The updater encountered one or more errors|^\W*Build failed in \d|^✖ .*\.\.\.$|chart\(s\) linted, \d+ chart\(s\) failed'
        # Summaries, which follow the findings.
        - '\d+ (?:hidden )?fix(?:es|able)\b.*--(?:unsafe-)?fix|\d+ files? would be reformatted|Code style issues (?:were )?found in|^- files were modified by this hook'
        - '^ESLint found too many warnings|^\d+ issues? found\.'
        - '\bYou have [1-9]\d* (?:\w+ ){0,2}(?:violation|issue|error)s?\b|\b[Vv]iolations were found\b'
        - '(?i)\bsee (?:the )?(?:\w+ ){0,2}above\b|^\W*\d+ problems? \(|\d+ offenses? detected|^(?:##\[error\]|Error: )issues found$|^\s*\d+ issues?:$'
        - '^##\[error\](?:Multiple errors returned|Dependabot encountered an error|The process .* failed with exit code|(?:buildx failed with:)?\W*$)'

    # A signal from outside is no failure of the command's own.
    - kind: exit
      lines:
        - '^(?:g|mingw32-)?make(?:\[\d+\])?: \*\*\* \[.*\] Error (?:\d\d?|1[0-2]\d|2\d\d)$'
        - '^exit status (?:\d\d?|1[0-2]\d|2\d\d)$'
        - '^(?:##\[error\]|Error: )Process completed with exit code (?:\d\d?|1[0-2]\d|13[24569]|2\d\d|-\d{4,})\.'
        - '^The command ".*" (?:failed and )?exited with (?:[1-9]\d?|1[0-2]\d|13[24569]|2\d\d)\b'
        - '^error: failed to execute wrapped command: exit status (?:\d\d?|1[0-2]\d|13[24569]|2\d\d)\b'
        - '\.xml:\d+: (?:Java|exec) returned: (?:\d\d?|1[0-2]\d|2\d\d)$'
        - '^ninja: build stopped|^BUILD FAILED in \d|^error Command failed with exit code |ELIFECYCLE +(?:Command|Test) failed'
        - '^E: Sub-process '
        - 'ERROR: (?:Build did NOT complete successfully|Analysis of target \S+ failed;)'
        - '^  [\w.-]+: FAIL code \d|^ERROR: "[^"]+" exited with \d'
        - 'ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL|^ExecaError: Command failed with exit code \d'
        - '^NativeCommandExitException: |^ {20,}✕ [\d.]+s$|^ERROR: Subproject \S+ is buildable: NO|^##\[error\]\w+ exited with code .(?:\d\d?|1[0-2]\d).\.$'
        # Task runners, which let the command's own output through first. 201 is Task's own status.
        - '^(?:error: (?:Recipe \S+ failed (?:on line \d+ )?with exit code|script \S+ exited with code)|Error: (?:running ".*" failed with exit code|exited with error code:)) (?:\d\d?|1[0-2]\d)$'
        - '^(?:task: Failed to run task .*: exit status|scons: \*\*\* \[.*\] Error|nox > Command .* failed with exit code|\[\d+\] .* exited with code) (?:[1-9]\d?|1[0-2]\d)$'
        - '^\[\S+\] ERROR task failed$|^ *ERROR  run failed: command .*exited \((?:\d\d?|1[0-2]\d)\)$|^xargs: .*: exited with status 255; aborting$'
        # What a build tool prints last, after its reason.
        - '^npm (?:ERR!|error) Test failed\.|^\(See full trace by running task|Re-run Maven using the -X switch|Run with --stacktrace option to get'

    - kind: count
      lines:
        - '^ +\[junit\] Test \S+ FAILED|^Failing [Ss]cenarios:$|^\*\*\*Test Failed\*\*\* |^✖ \| +\d'
        - '^Warning: Task "\S+" failed\.'
        - '(?i)(?:^|\s)(?:(?P<failed>[1-9]\d*)|some|one or more)(?: of \d+)? (?:\w+ )?(?:tests?|specs?|checks?)(?: have| has)? failed\b'
        - '(?i)\b(?:tests?|specs?|examples?|scenarios?|passed)\b\W+(?P<failed>[1-9]\d*) fail(?:ed|ing|ures?)(?:$|[^:=\w])'
        - '(?i)^\W*(?P<failed>[1-9]\d*) fail(?:ed|ing|ures?)\b'
        - '(?i)\b(?:tests?|specs?|passed|total)\b.*\bfail(?:ed|ures)(?: tests)? ?[:=] *(?P<failed>[1-9]\d*)\b'

    - kind: warning
      lines:
        - '^##\[warning\]|^\[WARNING\] |^\[[\d.]+s\]\[warning\]'
        - '^\s*\S+\.py:\d+: \w*(?:Deprecation|Future|Syntax)Warning: |\(\d+(?:,\d+)*\) ?: warning [A-Z]+\d+: '
        - '^\S+:\d+(?::\d+)?:? (?:- )?(?:[Ww]arning|\[warning\])\b'
        - '^\s+\d+:\d+\s+warning\s|^\s*(?:warning|info) • .* • \S+:\d+:\d+ '

    - kind: progress
      lines: '^\s*(?:Compiling|Downloading|Installing|Collecting|Fetching|Unpacking) '

    - kind: harmless
      lines:
        - '^\s*(?:✓|✔|√|ok \d|ok\s|PASS\b|--- PASS|--- SKIP|=== (?:RUN|CONT|PAUSE|NAME))'
        - '(?:\bPASSED|\bSKIPPED|\bXFAIL)\b|\.\.\. ?(?:ok(?: +\d.*)?|Passed|skipped.*)$| passed \(\d'
        - '(?i)\b(?:0|no) (?:errors?|failures?|failed)\b[^1-9]*$|Failures: 0, Errors: 0'
        - '(?i)\(ignored\)|# TODO\b|\bexpected fail(?:ure)?\b'
        - '^\s*(?:Downloaded|Checking|checking|Parsing|Selecting|Preparing|Setting up|Using|Linting|copying|creating|Building [CX]+ object|Get:\d+|-- (?:Looking for|Performing Test)) '
        - '^\[INFO\] (?:You have 0 |Error stacktraces are turned on|Error size is 0|Skipping )'
        - '^SLF4J(?:\(\w\))?: |^WARNING: .*[Ii]llegal reflective access|^Started by user |^No credentials specified$'
        - 'Unable to find image \S+ locally'  # Docker goes on to pull it
        - '^WARNING: Download from \S+ failed: .* 404 '  # Bazel goes on to the next address
        - '^npm (?:WARN|warn) |^W: |^warning: |^debconf: |^dpkg-preconfigure: |^info \S+@\S+ (?:The \w+ .* is incompatible|is an optional)'
        - ' -W(?:no-)?error\b.* -\w'
        - '^\S+:\d+(?::\d+)?:? (?:- )?(?:note|info|remark)\b|^In file included from '
