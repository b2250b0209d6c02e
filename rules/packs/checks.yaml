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
            - regex: '(?:is|are) (?:out of date|out-of-date|not up to date|outdated|stale)[.,:;!]* +(?:[Pp]lease )?(?:[Rr]e-?)?[Rr]un:? \W?(?:make|go generate|\S*hack/|\S+\.sh)|[Gg]enerated (?:files?|code|docs|\w+) (?:is|are) (?:out of date|not up to date|outdated|stale)|(?:[Ww]orking (?:tree|directory)|[Rr]epo(?:sitory)?) is (?:dirty|not clean) after|[Uu]ncommitted changes (?:detected |found )?after (?:running|generat)|go\.(?:mod|sum)\b.* (?:is|are) not tidy|[Gg]enerated files need to be updated|\.go.? (?:is out of date|differs; first)|[Rr]un \W?make (?:generate|manifests|update)[\w -]*\W? to (?:update|regenerate|fix)|(?:Please run|[Rr]un:?) \W?(?:\./)?hack/update-[\w-]+\.sh|[Pp]lease run \W?(?:make [\w-]+|go generate|go mod tidy)\b.* and commit'
        - not: {output: 'connection reset by peer|i/o timeout|TLS handshake timeout|stream error: '}
    examples:
      - log: api/zz_generated.go is out of date. Please run hack/update-codegen.sh
      - {matches: false, log: 'Your version of pip is out of date. Please run pip install --upgrade pip'}

  - id: check-failed
    title: A formatting, spelling or style check failed
    class: code
    general: true
    tags: [lint]
    advice: Run the check locally, fix what it lists, and push.
    match:
      regex: '^- files were modified by this hook|code should be clang-formatted|[-^] SC[123]\d{3}(?: \(\w+\))?: |[Bb]oilerplate header is wrong for|" is a misspelling of "|mix format failed due to --check-formatted|\.md: ?\d+(?::\d+)?:? (?:error )?MD\d{3}/|^diff (?:-u )?\S+\.go\.orig |(?:not|n.t) (?:properly )?(?:gofmt.?ed|formatted with gofmt)|gofmt -s. needs to be run|[Ff]iles (?:are not|need to be) (?:properly |correctly )?formatted|^\S+:\d+: \w+ ==> \w|^\s+\d+:\d+ +error +\S.*  \([a-z-]+\)$|\.ya?ml:\d+:\d+: \[error\] |\.github/workflows/\S+:\d+:\d+: .* \[[a-z-]+\]$|Terraform exited with code 3|[Mm]issing (?:a )?licen[sc]e header|gofmt needs to be run'
    examples:
      - log: 'Boilerplate header is wrong for: pkg/cart/total.go'
      - {matches: false, log: 'trim trailing whitespace.................Passed'}
      - log: 'docs/cart.md:3: recieve ==> receive'

  - id: script-broken
    title: A script or makefile is broken
    class: code
    general: true
    fallback: true
    advice: Run the same command locally, from a clean checkout. If the base branch added it, rebase.
    match: {regex: '\.sh: line \d+: (?:syntax error|unexpected EOF while|\w+: unbound variable)|\*\*\* (?:No rule to make target|missing separator).*Stop\.|npm (?:ERR!|error) [Mm]issing script: |\.sh: (?:line \d+: )?\S+\.sh: (?:Permission denied|No such file or directory)'}
    examples:
      - log: "make: *** No rule to make target 'lint'.  Stop."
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
        - regex: '^\s*AssertionError\b|^\s*Assertion with \S+ failed|^\s*match \(=\) failed|^\s*Expected .* to be (?:truthy|nil|empty|a kind of)|\bExpected \S.* but got \S|testthat unit tests failed|^\s*\d+\) (?:doc)?test .* \([A-Z][\w.]*Test\)$|^#\s+Failed test\b'
        - not: {output: 'AssertionError(?: \[ERR_ASSERTION\]|: expected .* to )|^FAIL: \w+ \(|^E   '}
    examples:
      - log: 'AssertionError: 3 != 4'
      - {matches: false, log: '    except AssertionError:'}

  - id: source-invalid
    title: Source code or configuration does not compile
    class: code
    general: true
    fallback: true
    advice: Fix the error and push. If it builds for you, rebase first.
    match: {regex: '^\*\* \((?:Compile|Syntax|TokenMissing)Error\) |^\s*(?:Cannot find source file:|Unknown CMake command ")|Build input files? cannot be found|\.(?:hs|zig):\d+:\d+(?:-\d+)?: error:|\.dart:\d+:\d+: Error: |^\S+\.proto:\d+:\d+: (?:Expected|"\S+" is (?:not|already) defined)|Error: (?:Unsupported (?:argument|attribute|block type)|Missing required argument|Reference to undeclared \w+(?: \w+)?)\s*$|^! (?:Undefined control sequence|Missing \S+ inserted)'}
    examples:
      - log: '** (CompileError) lib/cart.ex:4: undefined function totl/0'
      - {matches: false, log: '** (Mix) Could not start application cart'}
