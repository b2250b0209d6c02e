# Go: the compiler, modules, linters and tests. The examples are composed.
version: 1
rules:
  - id: go-compile
    title: Go code does not compile
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match:
      # The compiler's own wordings, since a failed download prints file:line:column too.
      all:
        - regex: '\.go:\d+:\d+: (?:undefined: |syntax error: |cannot (?:use|convert|assign|infer|range|index|refer) |missing return|too many (?:arguments|return values)|not enough (?:arguments|return values)|assignment mismatch|invalid operation: |unknown field |duplicate (?:case|field|key) |no new variables on left|declared (?:and|but) not used|imported and not used|use of internal package|cannot find package |package \S+ is not in (?:std|GOROOT)|.* does not implement \S+ \((?:missing|wrong type for)|import \S+ is a program|expected .*, found |invalid (?:receiver|recursive|use of|composite)|multiple-value |mismatched types |label \S+ (?:defined|declared) and not used|missing (?:function body|.,. before)|pattern \S+: no matching files|non-boolean condition|invalid argument: |\S+ (?:declared (?:and|but) not used|imported (?:as \S+ )?and not used|redeclared in this block|undefined \(type |is not a type)|method \S+ already declared)|\.go:\d+: (?:undefined: |imported and not used|cannot use .* \(type |\S+ undefined \(type |\S+ declared and not used)|^\s*(?:imports \S+: )?import cycle not allowed$'
        - not: &import-lost {output: '(?:connection reset by peer|i/o timeout|TLS handshake timeout|received from peer|unexpected EOF)\)+ \(typecheck\)'}
    examples:
      - log: 'store/open.go:41:9: undefined: openFile'
      - log: './main.go:7:2: "os" imported and not used'
      - {matches: false, log: &proxy-reset 'store/open.go:9:2: mod.example/kv@v1.2.0: read "https://proxy.example/kv/@v/v1.2.0.zip": connection reset by peer'}

  - id: go-module-download
    title: A Go module could not be downloaded
    class: infra
    general: true
    advice: The module proxy or checksum database failed. Run the job again.
    match:
      # A linter wraps the message over several lines.
      all:
        - regex: '/@v/|/@latest|/sumdb/|verifying (?:module|go\.mod): |\?go-get=1|\.go:\d+:\d+: \S+@v\d|\bgo: \S+@v\d|verifying \S+@v\d'
        - regex: 'connection reset by peer|i/o timeout|TLS handshake timeout|stream error: |unexpected EOF|": EOF|http2: (?:server sent GOAWAY|client connection (?:lost|force closed))|: (?:429|50[0234]) [A-Z]|server misbehaving|[Tt]emporary failure in name|:443: connect: (?:connection refused|cannot assign requested address|no route to host)|Client\.Timeout exceeded|connection timed out|network is unreachable|forcibly closed|connection attempt failed|timeout awaiting response headers|dial tcp: lookup (?:proxy|sum)\.\w+\.org\b'
        - not: {output: 'https?://(?:localhost|127\.0\.0\.1)\S*/@v/'}
      within: 1
    examples:
      - log: *proxy-reset
      - log: 'go: mod.example/kv@v1.2.0: verifying module: reading https://sum.example/lookup/kv@v1.2.0: 502 Bad Gateway'
      - {matches: false, log: &no-version 'go: mod.example/kv@v1.9.0: reading https://proxy.example/kv/@v/v1.9.0.mod: 404 Not Found'}
      - {matches: false, log: 'go: mod.example/kv@v1.2.0: Get "http://localhost:3000/mod.example/kv/@v/v1.2.0.mod": EOF'}

  - id: go-module-files
    title: go.mod, go.sum or vendor does not match the code
    class: code
    general: true
    tags: [compile]
    advice: Run go mod tidy (and go mod vendor, if the project vendors), and push the result.
    match:
      regex: 'missing go\.sum entry|go: updates to go\.(?:mod|sum) needed|go: inconsistent vendoring|Your vendored results are different|\.go:\d+:\d+: (?:no required module provides package|cannot find module providing package \S+ import lookup disabled)|go: errors parsing go\.mod'
    examples:
      - log: 'main.go:5:2: missing go.sum entry for module providing package mod.example/kv'
      - {matches: false, log: *proxy-reset}

  - id: go-module-unusable
    title: A Go module's version does not exist or does not fit
    class: code
    general: true
    fallback: true
    advice: Correct the version in go.mod, or the Go version that the job uses.
    match: {regex: 'invalid version: unknown revision|/@v/\S+ (?:404 Not Found|410 Gone)|requires go >= [\d.]+ \(running go|, but does not contain package |module declares its path as: |verifying \S+ checksum mismatch'}
    examples:
      - log: *no-version
      - {matches: false, log: *proxy-reset}
      - log: 'module mod.example/kv@latest found (v1.2.0), but does not contain package mod.example/kv/disk'

  - id: go-lint
    title: A Go linter found problems
    class: code
    general: true
    tags: [lint]
    advice: Run the linter locally, fix what it lists, and push.
    match:
      any:
        # golangci-lint ends a line with the linter's name. typecheck also reports failed downloads.
        - all:
            - regex: '\.go:\d+(?::\d+)?:? .* \((?:errcheck|govet|staticcheck|unused|gofmt|gofumpt|goimports|gci|lll|dupl|funlen|whitespace|godot)\)\s*$|^(?:##\[error\]|Error: )?\S+\.go:\d+:\d+: .* \((?:[a-z][a-z\d_]{2,24}|(?:SA|ST|S|U)\d{4})\)\s*$'
            - not: {output: 'could not import .*\(typecheck\)'}
        - all: [{regex: '^(?:##\[error\]|Error: )issues found$'}, {not: *import-lost}]
        - regex: '\.go:\d+:\d+: exported \w+ \S+ should have comment|^vet: \S+\.go:\d+:\d+: |\.go:\d+:\d+: .*(?:call has arguments but no formatting directives|format %\S+ has arg .* of wrong type|format %\S+ reads arg|from a non-test goroutine|the cancel function (?:returned by|is not used)|struct field tag .* not compatible|unreachable code$|self-assignment of |passes lock by value|copies lock value|non-constant format string in call|composite literal uses unkeyed fields)'
    examples:
      - log: 'store/open.go:20:12: Error return value of `f.Sync` is not checked (errcheck)'
      - {matches: false, log: 'store/open.go:9:2: could not import mod.example/kv (connection reset by peer) (typecheck)'}
      - log: 'store/open.go:8:2: if-return: redundant if ...; err != nil check (revive)'

  - id: go-data-race
    title: The race detector found a data race
    class: code
    general: true
    tags: [test]
    advice: The two stacks show the unguarded accesses. A pass on another run would not mean that it is gone.
    match: {regex: 'WARNING: DATA RACE|race detected during execution of test|fatal error: concurrent map '}
    examples:
      - log: 'WARNING: DATA RACE'
      - {matches: false, log: 'go test -race ./...'}

  - id: go-panic
    title: Go code panicked
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Start at the first frame of the stack that is in this repository.
    match: {regex: '\bpanic: (?:runtime error: |interface conversion: |assignment to entry in nil map|(?:send on|close of) closed channel|sync: |reflect[:.]|duplicate metrics collector|.* flag redefined: |regexp: Compile|close of nil channel|Log in goroutine after)|fatal error: (?:all goroutines are asleep|stack overflow|sync: )|\[PANICKED\]|\[signal SIGSEGV: segmentation violation'}
    examples:
      - log: 'panic: runtime error: index out of range [3] with length 3'
      - {matches: false, log: 'panic: test timed out after 10m0s'}

  - id: go-test-failed
    title: A Go test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it with go test -run. If it fails without the change too, report it as a flake.
    match:
      any:
        - regex: '--- FAIL: (?:Test|Example|Fuzz|Benchmark)|\bError Trace:\s|found unexpected goroutines:|\bError:\s+(?:Not equal:|Should (?:be|not) |An error is expected)|_test\.go:\d+: .*(?:\bgot\b.*\bwant|\bwant\b.*\bgot|[Ee]xpected\b.*\bgot|\(-want \+got\))'
        - test: '(?:^|[ ./])Test[A-Z_\d]\w*(?:/|$)'
    examples:
      - log: |
          --- FAIL: TestTotal (0.00s)
              cart_test.go:12: got 3, want 4
      - {matches: false, log: '--- PASS: TestTotal (0.00s)'}

  - id: gomega-assertion
    title: A Gomega assertion failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run the spec with ginkgo --focus. If it fails without the change too, report it as a flake.
    match:
      all:
        - output: '^\s*(?:not )?to (?:equal|be (?:true|false|nil|empty|equivalent to|identical to|[<>=]=?)|have (?:length|key|prefix|suffix)|contain (?:substring|elements?)|consist of|match \w+(?: \w+)?)\s*$'
        - not: {output: 'Timed out after \d|timed out waiting for the condition'}
    examples:
      - log: |
          [FAILED] Expected
              <int>: 3
          to equal
              <int>: 4
      - matches: false
        log: |
          [FAILED] Timed out after 60.001s.
          Expected
              <bool>: false
          to be true

  - id: go-build-failed
    title: A Go package's tests did not build
    class: code
    general: true
    fallback: true
    advice: Run go vet on that package, fix what it lists, and push.
    match:
      all:
        - regex: '^FAIL\s+\S+ \[build failed\]'
        - not: {output: 'signal: killed|no space left on device|cannot allocate memory'}
    examples:
      - log: 'FAIL mod.example/cart [build failed]'
      - {matches: false, log: 'FAIL mod.example/cart [setup failed]'}
