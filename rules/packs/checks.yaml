# Checks of any language: generated code, formatting, spelling, headers and assertions.
# Projects word these themselves, so the patterns follow the usual phrases. The examples
# are composed.
version: 1
rules:
  - id: generated-code-stale
    title: Generated files are out of date
    class: code
    general: true
    tags: [lint]
    advice: Run the project's generator, and push what it changes.
    match:
      all:
        - any:
            - sequence:
                - regex: '^diff --git a/'
                - regex: 'make(?:\[\d\])?: \*\*\* \[.*(?:verify|generate|codegen|manifests|tidy|fmt|check-diff)[\w.-]*\] Error 1'
            - regex:
                - '(?:is|are) (?:out of date|out-of-date|not up to date|outdated|stale)[.,:;!]* +(?:[Pp]lease )?(?:[Rr]e-?)?[Rr]un:? \W?(?:make|go generate|\S*hack/|\S+\.sh)'
                - '[Gg]enerated (?:files?|code|docs|\w+) (?:is|are) (?:out of date|not up to date|outdated|stale)'
                - '(?:[Ww]orking (?:tree|directory)|[Rr]epo(?:sitory)?) is (?:dirty|not clean) after'
                - '[Uu]ncommitted changes (?:detected |found )?after (?:running|generat)'
                - 'go\.(?:mod|sum)\b.* (?:is|are) not tidy'
                - '[Gg]enerated files need to be updated'
                - '\.go.? (?:is out of date|differs; first)'
                - '[Rr]un \W?make (?:generate|manifests|update)[\w -]*\W? to (?:update|regenerate|fix)'
                - '(?:Please run|[Rr]un:?) \W?(?:\./)?hack/update-[\w-]+\.sh'
                - '[Pp]lease run \W?(?:make [\w-]+|go generate|go mod tidy)\b.* and commit'
        - not:
            output:
              - 'connection reset by peer'
              - 'i/o timeout'
              - 'TLS handshake timeout'
              - 'stream error: '
    examples:
      - log: api/zz_generated.go is out of date. Please run hack/update-codegen.sh
      - log: |
          diff --git a/api/zz_generated.go b/api/zz_generated.go
          make: *** [Makefile:40: verify-generate] Error 1
      - log: 'Generated files are out of date'
      - log: 'ERROR: Working tree is dirty after make generate'
      - log: 'Uncommitted changes detected after running go generate'
      - log: 'go.mod and go.sum are not tidy'
      - log: 'Generated files need to be updated'
      - log: "Run 'make manifests' to update the CRDs"
      - log: "Please run 'go mod tidy' and commit the result"
      - {matches: false, log: 'Your version of pip is out of date. Please run pip install --upgrade pip'}
      - matches: false
        log: |
          go: mod.example/gen@v1.2.0: read tcp 10.0.0.4:41000->192.0.2.7:443: read: connection reset by peer
          Generated files are out of date
      - matches: false
        log: |
          go: mod.example/gen@v1.2.0: dial tcp 192.0.2.7:443: i/o timeout
          Generated files are out of date
      - matches: false
        log: |
          go: mod.example/gen@v1.2.0: net/http: TLS handshake timeout
          Generated files are out of date
      - matches: false
        log: |
          go: mod.example/gen@v1.2.0: stream error: stream ID 7; INTERNAL_ERROR
          Generated files are out of date

  - id: check-failed
    title: A formatting, spelling or style check failed
    class: code
    general: true
    tags: [lint]
    advice: Run the check locally, fix what it lists, and push.
    match:
      regex:
        - '^- files were modified by this hook'
        - 'code should be clang-formatted'
        - '[-^] SC[123]\d{3}(?: \(\w+\))?: '
        - '[Bb]oilerplate header is wrong for'
        - '" is a misspelling of "'
        - 'mix format failed due to --check-formatted'
        - '\.md: ?\d+(?::\d+)?:? (?:error )?MD\d{3}/'
        - '^diff (?:-u )?\S+\.go\.orig '
        - '(?:not|n.t) (?:properly )?(?:gofmt.?ed|formatted with gofmt)'
        - 'gofmt -s. needs to be run'
        - '[Ff]iles (?:are not|need to be) (?:properly |correctly )?formatted'
        - '^\S+:\d+: \w+ ==> \w'
        - '^\s+\d+:\d+ +error +\S.*  \([a-z-]+\)$'
        - '\.ya?ml:\d+:\d+: \[error\] '
        - '\.github/workflows/\S+:\d+:\d+: .* \[[a-z-]+\]$'
        - 'Terraform exited with code 3'
        - '[Mm]issing (?:a )?licen[sc]e header'
        - 'gofmt needs to be run'
    examples:
      - log: 'Boilerplate header is wrong for: pkg/cart/total.go'
      - log: 'docs/cart.md:3: recieve ==> receive'
      - log: |
          - hook id: end-of-file-fixer
          - files were modified by this hook
      - log: 'src/cart.c:12:9: error: code should be clang-formatted [-Wclang-format-violations]'
      - log: '     ^-- SC2086 (info): Double quote to prevent globbing and word splitting.'
      - log: 'docs/cart.md:3:10: "recieve" is a misspelling of "receive"'
      - log: '** (Mix) mix format failed due to --check-formatted.'
      - log: 'docs/cart.md:7:81 MD013/line-length Line length [Expected: 80; Actual: 112]'
      - log: 'diff -u pkg/cart/total.go.orig pkg/cart/total.go'
      - log: 'pkg/cart/total.go:12: File is not properly formatted with gofmt'
      - log: "!!! 'gofmt -s' needs to be run on the following files:"
      - log: 'The following files are not properly formatted:'
      - log: '  12:81     error    line too long (112 > 80 characters)  (line-length)'
      - log: 'deploy/cart.yaml:12:1: [error] duplication of key "name" in mapping (key-duplicates)'
      - log: '.github/workflows/ci.yml:9:14: label "ubuntu-lates" is unknown [runner-label]'
      - log: '##[error]Terraform exited with code 3.'
      - log: 'pkg/cart/total.go: missing license header'
      - log: 'gofmt needs to be run on the following files:'
      - {matches: false, log: 'trim trailing whitespace.................Passed'}

  - id: coverage-too-low
    title: The tests cover less of the code than the project asks
    class: code
    general: true
    fallback: true
    advice: Add tests for the lines that the change brings.
    match:
      regex:
        - 'Coverage for \w+ \([\d.]+%\) does not meet '
        - '^Jest: .* coverage threshold for \w+ \([\d.]+%\) not met'
        - '^FAIL Required test coverage of [\d.]+% not reached'
        - '^(?:ERROR: )?Coverage failure: total of '
    examples:
      - log: 'ERROR: Coverage for lines (60%) does not meet global threshold (90%)'
      - log: 'Jest: "global" coverage threshold for lines (90%) not met: 60%'
      - log: 'FAIL Required test coverage of 90% not reached. Total coverage: 33.33%'
      - log: 'Coverage failure: total of 33 is less than fail-under=90'
      - {matches: false, log: 'Required test coverage of 90% reached. Total coverage: 93.10%'}

  - id: script-broken
    title: A script or makefile is broken
    class: code
    general: true
    fallback: true
    advice: Run the same command locally, from a clean checkout. If the base branch added it, rebase.
    match:
      regex:
        - '\.sh: line \d+: (?:syntax error|unexpected EOF while|\w+: unbound variable)'
        - '\*\*\* (?:No rule to make target|missing separator).*Stop\.'
        - 'npm (?:ERR!|error) [Mm]issing script: '
        - '\.sh: (?:line \d+: )?\S+\.sh: (?:Permission denied|No such file or directory)'
    examples:
      - log: "make: *** No rule to make target 'lint'.  Stop."
      - log: './hack/build.sh: line 12: VERSION: unbound variable'
      - log: 'npm error Missing script: "lint"'
      - log: './ci.sh: line 4: ./hack/build.sh: Permission denied'
      - {matches: false, log: 'make: *** [Makefile:12: lint] Error 1'}

  - id: pre-commit-failed
    title: The pre-commit hook {{hook}} failed
    class: code
    general: true
    fallback: true
    advice: Run pre-commit run --all-files, fix what it lists, and push.
    match:
      sequence:
        - regex: '\.\.\.Failed$'
        - regex: '^- hook id: (?P<hook>\S+)'
      within: 2
    examples:
      - log: |
          check yaml.................Failed
          - hook id: check-yaml
      - matches: false
        log: |
          check yaml.................Passed
          - hook id: check-yaml

  - id: assertion-failed
    title: An assertion failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      all:
        - regex:
            - '^\s*AssertionError\b'
            - '^\s*Assertion with \S+ failed'
            - '^\s*match \(=\) failed'
            - '^\s*Expected .* to be (?:truthy|nil|empty|a kind of)'
            - '\bExpected \S.* but got \S'
            - 'testthat unit tests failed'
            - '^\[ FAIL [1-9]\d* \| WARN '
            - '^\d+ scenarios? (?:\(|passed, )[1-9]\d* failed'
            - '^\s*\d+\) (?:doc)?test .* \([A-Z][\w.]*Test\)$'
            - '^#\s+Failed test\b'
        - not:
            output:
              - 'AssertionError(?: \[ERR_ASSERTION\]|: expected .* to )'
              - '^FAIL: \w+ \('
              - '^E   '
    examples:
      - log: 'AssertionError: 3 != 4'
      - log: '     Assertion with == failed'
      - log: '     match (=) failed'
      - log: 'Expected [3] to be empty.'
      - log: 'Expected 4 items but got 3'
      - log: 'Error: testthat unit tests failed'
      - log: '  1) test adds an item (Shop.CartTest)'
      - log: "#   Failed test 'adds an item'"
      - {matches: false, log: '    except AssertionError:'}
      - {matches: false, log: 'AssertionError [ERR_ASSERTION]: 3 == 4'}
      - matches: false
        log: |
          FAIL: test_total (tests.test_cart.CartTest.test_total)
          AssertionError: 3 != 4
      - {matches: false, log: 'E   AssertionError: Expected 4 items but got 3'}
      - log: '[ FAIL 1 | WARN 0 | SKIP 0 | PASS 5 ]'
      - log: '5 scenarios (1 failed, 4 passed)'

  - id: source-invalid
    title: Source code or configuration does not compile
    class: code
    general: true
    fallback: true
    advice: Fix the error and push. If it builds for you, rebase first.
    match:
      regex:
        - '^\*\* \((?:Compile|Syntax|TokenMissing)Error\) '
        - '^\s*(?:Cannot find source file:|Unknown CMake command ")'
        - 'Build input files? cannot be found'
        - '\.(?:hs|zig):\d+:\d+(?:-\d+)?: error:'
        - '\.dart:\d+:\d+: Error: '
        - '^\S+\.proto:\d+:\d+: (?:Expected|"\S+" is (?:not|already) defined)'
        - 'Error: Unsupported (?:argument|attribute|block type)\s*$'
        - 'Error: Missing required argument\s*$'
        - 'Error: Reference to undeclared \w+(?: \w+)?\s*$'
        - '^! (?:Undefined control sequence|Missing \S+ inserted)'
    examples:
      - log: '** (CompileError) lib/cart.ex:4: undefined function totl/0'
      - log: |
          CMake Error at CMakeLists.txt:9 (add_executable):
            Cannot find source file:
      - log: "error: Build input file cannot be found: '/src/Cart/Total.swift'."
      - log: 'src/Cart.hs:12:9: error: [GHC-88464]'
      - log: "lib/cart.dart:12:9: Error: Undefined name 'totl'."
      - log: 'api/cart.proto:12:3: "Itme" is not defined.'
      - log: '│ Error: Unsupported argument'
      - log: '│ Error: Missing required argument'
      - log: '│ Error: Reference to undeclared input variable'
      - log: '! Undefined control sequence.'
      - {matches: false, log: '** (Mix) Could not start application cart'}

  - id: dependabot-cannot-update
    title: Dependabot could not make its update ({{type}})
    class: code
    general: true
    advice: The type says what in the manifests or their versions stops it. Another run would end the same way.
    match:
      all:
        - output: '^\|(?:.*\|)? (?P<type>[a-z]+(?:_[a-z]+)+) +\|$'
        - contains: Dependabot encountered
        - not: {output: '^\|.*(?:_timed_out|_not_reachable|out_of_disk|out_of_memory) +\|$'}
    examples:
      - log: |
          | transitive_update_not_possible |
          ##[error]Dependabot encountered an error performing the update
      - matches: false
        log: |
          | left | private_source_timed_out |
          ##[error]Dependabot encountered an error performing the update
