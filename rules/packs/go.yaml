# Go: the compiler, modules, linters and tests. The examples are composed.
version: 1
rules:
  - id: go-compile
    title: Go code does not compile
    class: code
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match:
      # The compiler's own wordings, since a failed download prints file:line:column too.
      regex: '\.go:\d+(?::\d+)?: (?:undefined: |syntax error: |cannot (?:use|convert|assign|infer|range|index|refer) |missing return|too many (?:arguments|return values)|not enough (?:arguments|return values)|assignment mismatch|invalid operation: |unknown field |duplicate (?:case|field|key) |no new variables on left|declared (?:and|but) not used|imported and not used|use of internal package|\S+ (?:declared (?:and|but) not used|imported (?:as \S+ )?and not used|redeclared in this block|undefined \(type |is not a type)|method \S+ already declared)|^\s*(?:imports \S+: )?import cycle not allowed$'
    examples:
      - log: 'store/open.go:41:9: undefined: openFile'
      - log: './main.go:7:2: "os" imported and not used'
      - {matches: false, log: 'store/open.go:9:2: mod.example/kv@v1.2.0: read "https://proxy.example/kv/@v/v1.2.0.zip": connection reset by peer'}

  - id: go-test-failed
    title: A Go test failed
    class: code
    tags: [test]
    fallback: true
    advice: Run it with go test -run. If it fails without the change too, report it as a flake.
    match:
      any:
        - regex: '--- FAIL: (?:Test|Example|Fuzz|Benchmark)'
        - test: '(?:^|[ ./])Test[A-Z_\d]\w*(?:/|$)'
    examples:
      - log: |
          --- FAIL: TestTotal (0.00s)
              cart_test.go:12: got 3, want 4
      - {matches: false, log: '--- PASS: TestTotal (0.00s)'}
