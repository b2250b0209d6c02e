# Shapes that failures have in any tool. Each is a last resort: it explains only what no
# other rule does, and gives way at any sign of an outage. The first that fits wins. The
# examples are composed.
version: 1
rules:
  - id: shape-diagnostic
    title: A tool found a fault in the source
    class: code
    general: true
    last_resort: true
    advice: Fix what it says about that line, and push.
    match:
      output:
        - '^(?:##\[error\]|\W*(?:[Ee]rror|ERROR)\W+|\s*)[\w@.+/\\:-]+\.[A-Za-z]\w*(?::\d+(?::\d+)?:? +\S|:\d+:\d+:?$|\(\d+(?:,\d+)?\):? \S|:\[\d+,\d+\])'
        - '^\s*(?:-->|╭─*▸|╭─+\[|┌─) ?\S+\.\w+:\d+'
        - '\S  +[\w./-]+\.[A-Za-z]\w*:\d+:\d+$'
        - '(?i:error).* \(?[\w@./\\-]+\.[A-Za-z]\w*(?::\d+(?:$|[^\w/])|,? (?:on |at )?line \d)'
        - '^\s*(?:│ +)?on \S+\.tf line \d+'
        - '\b(?:on|at) line \W?\d+\W?(?:,| of|$)'
        - '"(?:path|file|filename)": ?"[^"]+\.\w+".*"(?:line|row)": ?\d'
        - '^##\[error\].*\w/[\w.-]+\.(?:mdx?|rst|ya?ml|go|py|[jt]sx?|java|rs|rb)\b'
        - '^CMake Error\b'
        - ' at \S+\.(?:pm|pl|t) line \d+\.$'
        - '^(?:Vim\(\w+\):)?E\d{2,4}: [A-Z]'
        - '^\s+\^ [A-Z]\w+ \S'
        - '(?:^|\s)\S*(?:sh|\.bash): (?:eval: |-c: )?(?:line )?\d+: (?:.*(?:unbound variable|parameter not set|[Bb]ad substitution|[Ss]yntax error|operator expected|unexpected EOF))'
        - '\bFile "[^"]+", line \d+, characters \d'
        - '\bline \d+,? col(?:umn)? \d'
        - '^error [A-Z]{2,5}\d{3,5}: '
        - '^(?:\S*/)?ld(?:\.\w+|64\.lld)?: error: '
        - '^\s*\d+:\d+\s+error\s+\S'
        - '^(?:##\[error\]|Error: )(?:\d+:\d+ )?\[[a-z]+(?:-[a-z]+)*\] [a-z]'
    examples:
      - log: 'src/cart.nim(12,5) Error: undeclared identifier'
      - log: |
          error: `teh` should be `the`
            --> docs/cart.md:3:1
      - log: |
          Unused dependencies (1)
          left-pad  package.json:12:6
      - log: 'Error: parse error in templates/cart.yaml:4'
      - log: |
          Error: Invalid reference
            on main.tf line 3, in output "total":
      - log: 'missing key `total` on line 12, must be a string'
      - log: '{"message":"Unknown word","location":{"path":"docs/cart.md","range":{"start":{"line":3}}}}'
      - log: 'CMake Error at CMakeLists.txt:3 (find_package):'
      - {matches: false, log: 'src/cart.c:3:1: warning: unused variable'}
      - {matches: false, log: 'fetch.go:12: dial tcp 192.0.2.7:443: i/o timeout'}
      - log: '##[error]The page links to an unknown file: ''docs/basket.md'''
      - log: '2:8  error  ''cart'' is defined but never used  no-unused-vars'
      - log: '##[error]12:1 [trailing-spaces] trailing spaces'
      - log: 'error CS0246: The type or namespace name ''Cart'' could not be found'
      - log: 'ld.lld: error: undefined reference due to --no-allow-shlib-undefined: total'
      - log: '/bin/bash: line 85: VERSION: unbound variable'
      - log: 'File "lib/cart.ml", line 24, characters 54-65:'
      - log: 'Unable to read the lock file (a quote is open at line 10 col 25).'
      - log: 'no such coupon at lib/Cart.pm line 3.'
      - log: 'E121: Undefined variable: g:total'
      - log: |2
             2 |  var total = 1
                                ^ Missing semicolon.
      - {matches: false, log: 'error: no answer from registry.example:5000/shop/cart'}

  - id: shape-check-verdict
    title: A check found problems
    class: code
    general: true
    last_resort: true
    advice: Run the same check locally, fix what it lists, and push.
    match:
      output:
        - '(?i)\b(?:found|detected|encountered|reported|with|has) [1-9]\d* (?:\w+ ){0,2}(?:error|problem|issue|violation|offen[cs]e|vulnerabilit|typo|mistake)'
        - '(?i)\b[1-9]\d* (?:[\w-]+ ){0,2}(?:error|problem|issue|violation|typo|link|vulnerabilit\w+)s?(?:\(s\))? (?:were |was )?(?:found|detected|generated|reported)'
        - '(?i)^[^\w#]*[1-9]\d* (?:\w+ ){0,2}(?:errors?|problems?|issues?|violations?|vulnerabilit\w+)(?:[.:,]| \(|$)'
        - '(?i)\b(?:coverage|threshold|budget)\b.*\b(?:too low|below|less than|not (?:met|reached)|does not meet|exceeded)\b'
        - '(?i)\b(?:check|lint|linting|validation|verif(?:y|ication)|audit)s? (?:has |have )?failed\b'
        - '(?i)\b(?:warnings?,? (?:being |are )?treated|treating warnings) as errors?\b'
        - '(?i)\b(?:dead|broken) links?\b'
        - '(?:Aborted with \d+ .*warnings in .?strict|\b(?:advisories|bans|licenses|sources) FAILED)'
        - '(?:\block.?file (?:is )?not up.to.date|to update the lockfile$|setting requires a lockfile)'
        - '(?:Your code is affected by \d+ vulnerab|\bleaks found: [1-9]|^Total: [1-9]\d* \((?:UNKNOWN|LOW|MEDIUM|HIGH|CRITICAL): |detected vulnerable packages|QUALITY GATE STATUS: FAILED)'
        - '^Vulnerability #\d+: GO-'
        - '(?:^\s*Incompatible changes:$|Needs a version bump|changes that are not yet reflected in a migration|\bgit is in a dirty state|^=+ no tests ran in |^No tests were found!)'
        - '(?:Multiple head revisions are present|Provider dependency changes detected)'
        - '(?i)\b(?:not|n.t|incorrectly|badly) (?:properly |correctly )?(?:formatted|sorted)\b'
        - '(?i)\bplease (?:re-?)?run\b'
        - '(?i)^\W*run \W.+\W (?:to|and) \w'
        - '(?i)\brun (?:the following|this) (?:command )?to (?:re-?generate|update|fix|format)'
    examples:
      - log: 'Whitespace check found 1 issues:'
      - log: '3 broken links found'
      - log: '2 high severity vulnerabilities'
      - log: 'Coverage failure: total of 75 is less than fail-under=90'
      - log: 'License validation failed'
      - log: 'Warning, treated as error:'
      - log: '[✖] dead link ./basket in docs/cart.md'
      - log: 'cart.toml is not properly formatted'
      - log: 'The docs have changed. Please run just docs.'
      - {matches: false, log: 'Found 0 errors.'}
      - log: 'Run ''make docs'' to create the manual'
      - log: 'Aborted with 1 warnings in strict mode!'
      - log: 'ERROR: Run the following command to regenerate the jobs:'
      - log: 'Your code is affected by 2 vulnerabilities from 1 module.'
      - log: '============ no tests ran in 0.01s ============'
      - log: 'Error: lock-file not up-to-date with the workspace'
      - log: 'ERROR [alembic.util.messaging] Multiple head revisions are present for given argument ''head'''
      - log: 'Vulnerability #1: GO-2031-0001'

  - id: shape-diff
    title: The job found a difference that should not be there
    class: code
    general: true
    last_resort: true
    advice: Run the generator or formatter that the step runs, and push what it changes.
    match:
      output:
        - '^diff (?:--git |-\w+ )?\S+ \S+$'
        - '^@@ -\d+(?:,\d+)? \+\d+(?:,\d+)? @@'
        - '^ \d+ files? changed, \d+ (?:insertion|deletion)'
        - '^Changes not staged for commit:'
        - '(?i)\b(?:there are|found|detected) (?:unexpected|uncommitted|unstaged) changes\b'
        - '(?:: patch does not apply$|^Hunk #\d+ FAILED at |contain changes that were not yet committed|^Formatted \d+ files? \([1-9]\d* changed\))'
        - 'hash mismatch in fixed-output derivation'
        - '^(?:Files|Binary files) \S+ and \S+ differ$'
    examples:
      - log: |
          --- a/prices.txt
          +++ b/prices.txt
          @@ -1,2 +1,2 @@
      - log: |2
           prices.txt | 2 +-
           1 file changed, 1 insertion(+), 1 deletion(-)
      - log: 'Changes not staged for commit:'
      - log: 'Files want/cart.txt and got/cart.txt differ'
      - {matches: false, log: 'nothing to commit, working tree clean'}
      - log: 'diff --git a/prices.txt b/prices.txt'
      - log: 'error: hash mismatch in fixed-output derivation ''/nix/store/4c3f-cart-go-modules.drv'':'
      - log: 'error: src/cart.c: patch does not apply'
      - log: 'There are uncommitted changes under vendor/.'

  - id: shape-policy
    title: The pull request does not meet one of the project's policies
    class: code
    general: true
    last_resort: true
    advice: Do what the message asks. It may need no push.
    match:
      output:
        - '(?i)\b(?:no|not|missing|add|must|needs?|requires?)\b.*\b(?:changelog|change ?set|release.note|news fragment)\b'
        - '(?i)\b(?:changelog|change ?set|release.note|news fragment)\b.*\b(?:not found|missing|required)\b'
        - '(?i)\b(?:PR|pull request|commit)(?:.s)? (?:title|message|description|body)\b.*\b(?:must|should|not|invalid|missing)\b'
        - '(?i)^##\[error\](?:.*\b(?:PR|pull request|labels?|milestone|sign.?off|(?:not|be) signed|CLA|DCO|approvals?)|(?:.* )?commits?)\b'
        - '^✖ +(?:subject|type|scope|header|body|footer)\b.*\[[a-z-]+\]$'
    examples:
      - log: 'Did not find a changelog entry for this change'
      - log: 'The PR title must start with a type'
      - log: '##[error]This PR needs one of the labels kind/bug, kind/feature'
      - log: '✖   subject may not be empty [subject-empty]'
      - {matches: false, log: 'Reading the labels of pull request 12'}
      - log: 'A changelog entry is missing'
      - {matches: false, log: '##[error]The process ''/opt/python/bin/pre-commit'' failed with exit code 1'}

  - id: shape-exception
    title: The code raised an error that nothing caught
    class: code
    general: true
    last_resort: true
    advice: Start at the frame of the stack that is nearest in this repository.
    match:
      output:
        - '^(?:##\[error\]|E +|\s*|Caused by: |.*\bException in thread "[^"]*" )(?:[\w$]+(?:\.|::|\\))*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)'
        - '\((?:\w+::)*\w+Error\)$'
        - '\b(?:Uncaught|Unhandled) (?:[A-Z]\w+|exception|rejection)'
        - '^panic: \S'
        - '^(?:E +)?(?:[a-z_]\w*\.)+[A-Z][a-z]\w+: \S'
        - 'thread .* panicked at '
        - '^\*\* \([\w.]+\) '
        - '^(?:ERROR: LoadError:|Error in \S.* :) '
        - 'Segmentation fault\b'
        - 'JavaScript heap out of memory'
        - '^fatal runtime error: stack overflow'
        - '\*\*\*Exception: (?:SegFault|Child aborted|Illegal|Numerical)'
        - '\bAborted(?: \(core dumped\)| {2,}\S)'
    examples:
      - log: 'java.lang.NoClassDefFoundError: shop/Cart'
      - log: 'lib/cart.rb:2:in `total'': undefined method `sum'' for nil (NoMethodError)'
      - log: 'PHP Fatal error:  Uncaught RuntimeException: no cart'
      - log: 'panic: no cart'
      - log: 'fatal runtime error: stack overflow, aborting'
      - log: 'thread ''main'' panicked at src/main.rs:4:5:'
      - log: '** (KeyError) key :total not found'
      - log: 'Error in total(cart) : object not found'
      - log: './ci.sh: line 3: 412 Segmentation fault ./shop'
      - log: '1/1 Test #1: parser ....***Exception: SegFault  0.00 sec'
      - log: './ci.sh: line 3: 412 Aborted (core dumped) ./shop'
      - {matches: false, log: 'ConnectionResetError: [Errno 104] Connection reset by peer'}
      - log: 'shop.models.DoesNotExist: no such cart'
      - log: 'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory'
      - matches: false
        log: |
          thread 'rustc' panicked at compiler/rustc_middle/src/ty/mod.rs:190:37:
          error: the compiler unexpectedly panicked. this is a bug.

  - id: shape-test-failed
    title: A test failed
    class: code
    general: true
    last_resort: true
    tags: [test]
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      output:
        - '(?i)\b(?:expected|expecting|want|wanted)\b.*\b(?:got|but|received|actual|to (?:be|eq|equal|contain|include|match|have|raise|throw))\b'
        - '(?i)\bgot\b.*\b(?:want|wanted|expected)\b'
        - '^\s*(?:[Ee]xpected|[Aa]ctual|Received)(?: \w+)?: '
        - '(?i)\bassert(?:ion)?\b.*\b(?:fail|error)'
        - '(?i)\b(?:test )?time(?:d )?out (?:of|after) \d+ ?m?s\b.*\b(?:exceeded|waiting)'
        - '(?i)(?:^|\s)(?:[1-9]\d*|some)(?:(?: of |/)\d+)? (?:\w+ )?(?:tests?|specs?|scenarios?)(?: have| has)? failed\b'
        - '^\W*(?:FAIL|FAILED)\b\W+\w'
        - '\.py::\S+ FAILED\b'
        - '\btest timed out after \d+ms'
        - '^\s*not ok \d'
        - '^(?:Failed example:$|\*\*\* Failed! Falsi|==== \S.* FAILED$)'
        - '\*\*error:\{assert\w+'
        - '^\s*(?:\[FAILED\] |Expected$)'
        - '^[_ ]*ERROR collecting \S+\.py'
        - '^[─-]+ (?:\d+\. )?(?:Failure|Error) \('
        - '(?i)\bsnapshots?\b.*\b(?:has changed|mismatch|(?:does|did) not match)'
        - '\.\*\*\*(?:Failed|Not Run) '
        - '\+{5} Timeout \+{5}'
        - '^\s*[✘✗✕✖]\x{FE0E}? (?:[^\s\[]|\[[a-z])'
    examples:
      - log: 'expected 3 items, got 2'
      - log: 'got 20, want 30'
      - log: 'Expected: 30'
      - log: 'Assertion failed: total == 30'
      - log: 'Test timeout of 30000ms exceeded.'
      - log: '3 of 40 tests failed'
      - log: 'FAIL: cart-total'
      - log: 'tests/test_cart.py::test_total FAILED [100%]'
      - log: "  'test timed out after 30ms'"
      - log: 'not ok 1 adds prices'
      - {matches: false, log: '12 tests passed'}
      - log: '1/2 Test #1: total ....***Failed    0.05 sec'
      - log: '  ✘ [fail]: adds prices'
      - log: 'tests/test_cart.py ++++++++++ Timeout ++++++++++'
      - log: '── Failure (''test-cart.R:47:3''): totals add up ──'
      - log: 'Snapshot of `total(cart)` has changed.'
      - log: 'ERROR collecting tests/test_cart.py'
      - log: |
          Expected
              <bool>: false
          to be true
      - log: '**error:{assertEqual,[{module,cart_tests},'
      - log: '*** Failed! Falsified (after 13 tests and 7 shrinks):'

  - id: shape-test-in-source
    title: A test failed in its own source
    class: code
    general: true
    last_resort: true
    tags: [test]
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      # Whatever it said. Go is left out, since the tests of clusters are written in it.
      all:
        - test: '\S'
        - output:
            - '(?:_spec|_test|Tests?|Spec|\.test|\.spec)\.(?:rb|py|[cm]?[jt]sx?|java|kt|scala|cs|php|exs|lua|rs|cc|cpp|swift|dart)(?::(?:line )?|", line )\d'
            - '\btest_\w+\.(?:py|rb|c|cpp)(?::|", line )\d'
    examples:
      - log: |
          ERROR: test_total (shop.tests.CartTest)
          Traceback (most recent call last):
            File "shop/test_cart.py", line 9, in test_total
          NoSuchCart: number 7
      - log: |
          Failures:
            1) Cart adds prices
               the cart is closed
               # ./spec/cart_spec.rb:9:in `block in <top>'
      - {matches: false, log: 'Loading spec/cart_spec.rb:9'}

  - id: shape-build-goal
    title: The build stopped at a goal that failed
    class: code
    general: true
    last_resort: true
    advice: Run that goal or task locally, fix what it says, and push.
    match:
      output:
        - '(?:ERROR\]|Error:) +Failed to execute goal '
        - 'Some problems were encountered while processing the POMs'
        - 'ERROR\] .* -> \[Help \d\]$'
        - '^(?:Execution failed for task|A problem occurred (?:evaluating|configuring)) '
        - '^\[error\] \(.*\) \S'
        - '^\W*Task :\S+ FAILED$'
        - '^(?:rake|rails) aborted!'
        - '^(?:\([\d:]+\) )?ERROR: \S+/BUILD(?:\.bazel)?:\d+:\d+: '
        - '^configure: error: '
        - 'Exiting due to prerender errors'
        - '^\W*(?:[Ee]rror during build|[Bb]uild error|Failed to compile|Build failed (?:in|with|because))'
        - ': error (?:MSB|NETSDK|NU)\d{4}: '
        - '^(?:ERROR: Failed building wheel for |error: metadata-generation-failed)'
        - '^error: failed to run custom build command for '
        - '\bERR_PNPM_(?:[A-EG-Z]|FR)\w+'
    examples:
      - log: '[ERROR] Failed to execute goal org.example:enforcer:3.1:enforce on project cart: Some rules have failed.'
      - log: '[ERROR] Some problems were encountered while processing the POMs:'
      - log: '[ERROR] Could not find goal ''cover'' in plugin org.example:report:3.0 -> [Help 1]'
      - log: 'Execution failed for task '':cart:kapt''.'
      - log: '[error] (Compile / doc) Scaladoc generation failed'
      - log: 'rake aborted!'
      - log: 'ERROR: /src/cart/BUILD:3:11: no such target'
      - log: 'configure: error: libcart is required'
      - log: 'Failed to compile.'
      - log: 'Cart.csproj : error NETSDK1045: The SDK does not support this target'
      - log: 'ERROR: Failed building wheel for cart'
      - log: 'error: failed to run custom build command for `cart v0.1.0`'
      - log: ' ERR_PNPM_NO_SCRIPT  Missing script: build'
      - {matches: false, log: '[ERROR] Failed to execute goal on project cart: Connection refused'}
      - log: '> Task :licenses FAILED'
      - log: '[error] Exiting due to prerender errors.'

  - id: shape-versions
    title: The versions that the job asks for do not go together
    class: code
    general: true
    last_resort: true
    advice: Change the version of the dependency or the tool that the message names.
    match:
      output:
        - '(?i)\b(?:unsatisfiable|requirements could not be resolved|(?:dependency|version) conflicts?|conflicting (?:dependencies|requirements)|conflict set|rejecting: \S+ \(conflict)\b'
        - '(?i)\b(?:could not find|no) (?:compatible|available|matching|suitable) (?:versions?|releases?|packages?)\b'
        - '(?i)\b(?:does not|doesn.t|cannot) (?:satisfy|match|meet)\b.*\b(?:requirement|constraint|version)'
        - '(?i)\b(?:requires|needs) (?:at least )?[\w.+-]+ (?:version )?(?:[>~^=]+ ?v?\d|v?\d[\d.]*\+? or (?:newer|later|higher|above))'
        - '(?i)\b(?:(?:isn.t|is not|are not|no longer) supported|is incompatible with|is too (?:old|new)|is (?:lower|older|newer) than the)\b'
        - '(?i)(?:\bonly\b.*\bversion\b.*\b(?:is|are) supported|\bminimum supported (?:\w+ )?version is|\bonly supports\b.*\bversion [<>]=)'
        - '(?i)\brequires [\w.+-]+ v?\d[\d.]* to run\b'
        - '\bonly supports platforms \['
        - '(?:Unsupported class file major version|compiled by a more recent version|invalid (?:source|target) release|invalid go version|GLIBC(?:XX)?_[\d.]+. not found)'
        - '(?i)\bexec format error\b'
        - '(?:nothing provides \S+|have unmet dependencies|does not have a Release file|is not installable|No available formula)'
    examples:
      - log: 'Your requirements could not be resolved to an installable set of packages.'
      - log: 'Could not retrieve the list for provider shop/cart: no available releases match the given constraints'
      - log: 'locked provider shop/cart 2.1.0 does not match configured version constraint >= 2.2.0'
      - log: 'left requires Ruby version >= 3.0.0.'
      - log: '##[error]The requested version v2.0.0 isn''t supported'
      - log: 'error: only version 2 files are supported'
      - log: 'Unsupported class file major version 65'
      - log: 'The following packages have unmet dependencies:'
      - {matches: false, log: 'npm warn deprecated left@1.0.0: this version is no longer supported'}
      - log: 'exec /bin/sh: exec format error'
      - log: '> The shop plugin requires Java 17 to run.'
      - log: 'Your bundle only supports platforms ["arm64-darwin-22"] but your local platform'

  - id: shape-missing
    title: The job lacks a command, a file or a setting
    class: code
    general: true
    last_resort: true
    advice: Add or correct it in the workflow or the repository. If the base branch has it, rebase.
    match:
      output:
        - 'command not found\b'
        - '^(?:\S+: (?:line )?\d+|\S*sh): \S+: (?:not found|Permission denied)'
        - 'is not recognized as (?:an internal|(?:the|a) name)'
        - 'did not complete successfully: exit code: 12[67]\b'
        - '\brequires \S+ to be installed\b'
        - '[Nn]o such file or directory'
        - '(?i)\b(?:cannot|can.t|could not|couldn.t|unable to) (?:find|locate|open)\b'
        - '(?i)(?:error|fatal|failed to).*\b(?:does not exist|not (?:be )?found|no files were found|is required|is not set|must be set|not installed)\b'
        - 'Input required and not supplied: '
        - '\b(?:package|module|file|path|directory)\b.* could not be found'
        - '(?i)\b(?:error|fatal|failed)\b.*\b(?:no such (?:module|package|target|task|command|option|service|table|column)|no \w+ (?:named|called) )'
        - '(?:No targets specified and no makefile|^no Go files in /|An action could not be found at the URI|\bcode ENOTCACHED)'
        - '\b(?:mkdir|open|touch|cp|mv|rm|EACCES)\b.*[:,] (?:[Pp]ermission denied|File exists|Not a directory|Is a directory)'
        - '(?:No rule to make target|missing and no known rule to make it)'
        - '\b(?:set the|Unable to get) [A-Z][A-Z_]+ env(?:ironment)? variable'
        - '(?i)\b(?:unknown|unrecognized|invalid|illegal|unexpected) (?:shorthand )?(?:flag|option|argument|command|subcommand)s?\b'
        - '(?:^|git: )(?:fatal|error): (?:ambiguous argument|pathspec|bad (?:revision|object)|not a git repository|invalid reference|couldn.t find remote ref|[Nn]o url found)'
    examples:
      - log: 'ci.sh: line 1: pnpm: command not found'
      - log: 'sh: 1: eslint: not found'
      - log: '''build.bat'' is not recognized as an internal or external command,'
      - log: 'cp: cannot stat ''dist/cart'': No such file or directory'
      - log: 'ESLint couldn''t find a configuration file.'
      - log: 'Error: the directory docs/api does not exist'
      - log: '##[error]Input required and not supplied: token'
      - log: 'gh: To use GitHub CLI in a GitHub Actions workflow, set the GH_TOKEN environment variable.'
      - log: 'error: unknown option ''--frozen'''
      - log: 'fatal: ambiguous argument ''dev'': unknown revision or path not in the working tree.'
      - matches: false
        log: |
          curl: (6) Could not resolve host: tools.example
          tar: tools.tgz: Cannot open: No such file or directory
      - log: 'ninja: error: ''left.c'', needed by ''cart'', missing and no known rule to make it'
      - log: 'error: no such module ''Cart'''
      - log: 'make: *** No targets specified and no makefile found.  Stop.'
      - log: 'failed to initialize build cache: mkdir /.cache: permission denied'
      - log: 'The requested package left could not be found in any version'
      - log: 'fatal: bad object 0b1d640182e490efa34cd493d6a8844e394d906c'
      - log: '/bin/bash: bin/tools/left: Permission denied'
      - log: 'ERROR: failed to solve: process "/bin/sh -c ./build" did not complete successfully: exit code: 126'
      - log: 'Sorry, the shop requires conntrack to be installed'

  - id: shape-invalid
    title: A tool rejected what it was given
    class: code
    general: true
    last_resort: true
    advice: Correct what the message names. Another run would get the same answer.
    match:
      output:
        - '(?i)^\W*(?:\w+ )?(?:error|err!|fatal)\b.*\b'
        - '(?:^[\w./-]+: |\] |\w )(?:error|ERROR|Exception):? .*\b'
        - '^(?:ERROR|FATAL|ERRO|FATA)\[.*\b'
      followed_by:
        - '(?i)(?:invalid|malformed|illegal|unsupported|unrecognized|incompatible|deprecated|unsafe|dubious)\b'
        - '(?i)(?:is|are) not (?:a )?(?:valid|allowed|supported|permitted|defined|compatible|executable)\b'
        - '(?i)(?:must|should) (?:not )?(?:be|have|contain|match|start|end|specify|provide)\b'
        - '(?i)(?:does|do|did)(?: not|n.t) (?:match|satisfy|meet|contain|support)\b'
        - '(?i)(?:already exists|duplicate|missing|undefined|mismatch|syntax error|nil pointer)\b'
        - '(?i)unknown (?:file|key|field|property|type|name|module|rule|target|tag|\w+ format)\b'
        - '(?i)(?:failed|unable) to (?:parse|validate|decode)\b'
    examples:
      - log: 'Error: invalid tag "Shop:latest": the name is not lowercase'
      - log: '##[error]The value "fast" is not allowed for mode'
      - log: 'error: the version must be greater than 1.2.0'
      - log: 'ERROR: the wheel does not match this platform'
      - log: "fatal: tag 'v1.2.0' already exists"
      - log: "Error: the page links to unknown file: 'basket'"
      - log: 'FATA[0000] unable to parse the configuration'
      - {matches: false, log: 'warning: the option is deprecated'}
      - {matches: false, log: 'Error: invalid response: 502 Bad Gateway'}
      - log: 'xcode-select: error: invalid developer directory ''/Applications/Xcode_9.app'''

  - id: shape-refused
    title: A server refused what the job asked of it
    class: code
    general: true
    last_resort: true
    advice: Check the address, and the job's token and permissions. Another run would get the same answer.
    match:
      output:
        - '(?i)\b4(?:0[0-59]|1[03]|22)\W{1,3}(?:Bad Request|Unauthori[sz]ed|Forbidden|Not Found|Method Not Allowed|Conflict|Payment Required|Gone|Payload Too|Unprocessable)'
        - '(?i)(?:error|fail).*\b(?:status|code|response|with error|responded with)\W{1,3}E?4(?:0[0-59]|1[03]|22)\b'
        - 'returned error: 4(?:0[0-59]|1[03]|22)\b'
        - '\b(?:Unauthorized|Forbidden|Not Found) - 40[134]\b'
        - '(?:\bHTTP(?: error)?|[Ss]tatus[ _]?[Cc]ode|Unexpected response|\), got|returned code|\bGET https://\S+)\W{1,3}40[14](?:$|[^\w.])'
        - 'Resource (?:not accessible by|protected by organization)'
        - '(?:\berror: GH0\d\d: |refusing to allow an? (?:GitHub App|OAuth App|Personal Access Token) to )'
        - '(?:\[remote rejected\].*(?:protected branch|declined|refusing to allow)|Permission to \S+ denied to |Permission denied \(publickey|upload-pack: not our ref |missing or insufficient .*permissions)'
        - '(?:^(?:unauthorized|denied): \w|Error from server \((?:Forbidden|Invalid|BadRequest)\)|denied the request: |[Nn]ot authorized to perform|does not have (?:access|permission) to)'
        - '(?i)\b(?:bad credentials|authentication (?:failed|required)|username and password required)'
        - '\bis forbidden: User \S+ cannot \w+ '
        - '\bis forbidden: (?:violates PodSecurity|unable to validate against any security context constraint)'
        - '\bfatal: could not read (?:Username|Password) for '
    examples:
      - log: 'HTTPError: Response code 404 (Not Found)'
      - log: 'curl: (22) The requested URL returned error: 403'
      - log: 'RequestError [HttpError]: Resource not accessible by integration'
      - log: '##[error]Bad credentials'
      - {matches: false, log: 'HTTPError: Response code 503 (Service Unavailable)'}
      - log: 'npm error code E403'
      - log: ' ! [remote rejected] main -> main (protected branch hook declined)'
      - log: 'Error from server (Forbidden): pods "cart" is forbidden: violates PodSecurity "restricted:v1.24"'
      - log: 'fatal: could not read Username for ''https://github.com'': No such device or address'
      - log: 'services is forbidden: User "system:serviceaccount:shop:cart" cannot list resource "services"'
      - log: 'Download failed with error 404 for: https://www.zlib.example/zlib-1.2.11.tar.gz'
      - log: 'java.io.IOException: Error downloading [https://zlib.example/z.tar.gz] to /cache/z.tar.gz: GET returned 404 Not Found'
      - log: 'error: the server responded with an error (status 413 Payload Too Large)'
      - {matches: false, log: 'java.io.IOException: Error downloading [https://zlib.example/z.tar.gz] to /cache/z.tar.gz: Unknown host: zlib.example'}
      - log: 'pods "cart" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true'
      - log: 'error: unable to download ''https://tools.example/left.tgz'': HTTP error 404'
      - log: 'remote: error: GH006: Protected branch update failed for refs/heads/main.'
      - log: 'GET https://packages.example/left: Forbidden - 403'

  - id: shape-wording
    title: The error says that something is wrong, missing or not allowed
    class: code
    general: true
    last_resort: true
    advice: Such an error comes again on another run. Check what it names.
    match:
      # Words this common tell something only in the one line that explains the failure.
      all:
        - cause_line: true
          output:
            - '(?i)\b(?:invalid|malformed|unsupported|unrecogni[sz]ed|incompatible|undefined|undeclared|ambiguous|duplicated?|mismatch(?:ed)?|conflict(?:s|ing)?|inconsistent dependency)\b'
            - '(?i)\b(?:missing|no such|not ?found|already (?:exists?|defined|published)|nothing to commit|Invalid\w+Error|nil pointer|manifest unknown)\b'
            - '(?i)\b(?:unknown|illegal|wrong|incorrect|bad) (?:\w+ )?(?:type|number|name|value|key|field|option|argument|version|format|character|token|identifier|symbol)s?\b'
            - '(?i)(?:\b(?:is|are|was|were|be) not|n.t) (?:an? )?(?:valid|allowed|supported|permitted|defined|declared|consistent|compatible|recogni[sz]ed|installed|enabled|set|specified|provided|present|resolved)\b'
            - '(?i)\b(?:must|should|needs? to|ha(?:s|ve) to) (?:not |only |also )?(?:be|have|contain|match|specify|provide|set|use|include)\b'
            - '(?i)\b(?:does|do|did)(?: not|n.t) (?:match|satisfy|meet|contain|support|exist|specify|define|provide|have|allow|accept|conform)\b'
            - '(?i)\bno (?:[\w-]+ ){0,3}(?:matched|matches|found|specified|provided|defined|configured|to (?:test|build|run))\b'
            - '(?i)\b(?:requires|(?:is|are) required|(?:is|are|been) (?:now )?(?:deprecated|retired|disabled)|(?:has|have) been (?:removed|renamed)|no longer (?:available|exists?|works?|supports?))\b'
            - '(?i)\b(?:(?:failed|unable) to|could ?n.t|can(?:no|.)t) (?:parse|validate|decode|unmarshal|find|infer|compile|select|recogni[sz]e)\b'
        - not:
            cause_line: true
            output:
              # It may pass, or it is the machine's or a server's state.
              - '(?i)\b(?:temporar|try again|retr(?:y|ied|ies)|time.?out|timed out|deadline|unavailable|in (?:use|progress)\b)'
              - '(?i)(?:^| )lock(?:ed)?\b(?:$|[^ ]| [^f])'
              - '(?i)\b(?:corrupt|checksum|signature|signal\b)'
              - '(?:^|[^\w/\\])(?:devices?|emulators?|simulators?|runners?|agents?|daemon|sessions?|response|[Pp]ods?|nodes?|containers?|leader|endpoints?|resources)\b'
              - '\b(?:INFO|DEBUG)\b'
    examples:
      - log: 'stage "ship" names an invalid region'
      - log: 'a release called v2.1.0 already exists'
      - log: 'Error: wrong number of arguments for Cart#total (given 0, expected 1)'
      - log: 'The setting "tax" is not allowed here.'
      - log: 'Every price must have a currency.'
      - log: 'Cluster version 1.21 does not satisfy the chart'
      - log: 'scan: no packages matched the patterns'
      - log: 'The option --fast has been removed.'
      - log: 'level=fatal msg="failed to parse prices.toml"'
      - {matches: false, log: 'prices.db is missing while it is in use'}
      - {matches: false, log: 'adb: no emulators found'}
      - matches: false
        log: |
          Skipping an invalid entry.
          Error: the shop did not open
      - {matches: false, log: 'INFO: the cache is missing'}
      - {matches: false, log: 'tool.tgz: the checksum does not match'}
      - log: 'Error: /home/runner/work/shop/shop/prices.toml doesn''t exist'
      - log: 'Error: the lock file is missing a platform'
      - {matches: false, log: 'cannot find the holder of the state lock'}

  - id: shape-checker-step
    title: A linter, formatter or other checker failed
    class: code
    general: true
    last_resort: true
    advice: Run the same command locally, fix what it lists, and push.
    match:
      step:
        - '(?i)lint(?:er|ing)?\b'
        - '(?i)(?:fmt|\bformat(?:ting)?|prettier|\bblack|\bisort|\bruff|flake8|rubocop|clippy|\bvet)\b'
        - '(?i)\b(?:tsc|mypy|pyright|type-?check|phpstan|psalm)\b'
        - '(?i)spell'
        - '(?i)\btypos\b'
        - '(?i)\b(?:check|verify|validate|audit|enforce)\b'
        - '\bgit diff\b'
    examples:
      - {step: 'npm run lint', log: a.txt}
      - {step: 'gofmt -l .', log: a.txt}
      - {step: 'npx tsc', log: a.txt}
      - {step: 'Spell the docs', log: a.txt}
      - {step: 'crate-ci/typos@v1', log: a.txt}
      - {step: 'make verify', log: a.txt}
      - {step: 'git diff --quiet', log: a.txt}
      - {matches: false, step: 'make deploy', log: a.txt}
      - {matches: false, step: 'actions/checkout@v4', log: a.txt}

  - id: shape-checker-job
    title: A job that only checks the change said no
    class: code
    general: true
    last_resort: true
    advice: Read the step's script for what it asks of a pull request.
    when: {job: '(?i)lint|\b(?:fmt|format|style|typos?|spell\w*|changelog|labels?|title|milestone|licen[sc]e|dco|cla|semantic|commit-?lint)\b'}
    match:
      output: '^##\[error\]Process completed with exit code [12]\.'
    examples:
      - {job: milestone-check, log: '##[error]Process completed with exit code 1.'}
      - {matches: false, job: deploy, log: '##[error]Process completed with exit code 1.'}
