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
        - any:
            - regex: '\.go:\d+:\d+: '
              followed_by:
                - 'undefined: '
                - 'syntax error: '
                - 'cannot (?:use|convert|assign|infer|range|index|refer) '
                - 'missing return'
                - 'too many (?:arguments|return values)'
                - 'not enough (?:arguments|return values)'
                - 'assignment mismatch'
                - 'invalid operation: '
                - 'unknown field '
                - 'duplicate (?:case|field|key) '
                - 'no new variables on left'
                - 'declared (?:and|but) not used'
                - 'imported and not used'
                - 'use of internal package'
                - 'cannot find package '
                - 'package \S+ is not in (?:std|GOROOT)'
                - '.* does not implement \S+ \((?:missing|wrong type for)'
                - 'import \S+ is a program'
                - 'expected .*, found '
                - 'invalid (?:receiver|recursive|use of|composite)'
                - 'multiple-value '
                - 'mismatched types '
                - 'label \S+ (?:defined|declared) and not used'
                - 'missing (?:function body|.,. before)'
                - 'pattern \S+: no matching files'
                - 'non-boolean condition'
                - 'invalid argument: '
                - '\S+ declared (?:and|but) not used'
                - '\S+ imported (?:as \S+ )?and not used'
                - '\S+ redeclared in this block'
                - '\S+ undefined \(type '
                - '\S+ is not a type'
                - 'method \S+ already declared'
            - regex:
                - '\.go:\d+: undefined: '
                - '\.go:\d+: imported and not used'
                - '\.go:\d+: cannot use .* \(type '
                - '\.go:\d+: \S+ undefined \(type '
                - '\.go:\d+: \S+ declared and not used'
                - '^\s*(?:imports \S+: )?import cycle not allowed$'
        - not: &import-lost {output: '(?:connection reset by peer|i/o timeout|TLS handshake timeout|received from peer|unexpected EOF)\)+ \(typecheck\)'}
    examples:
      - log: 'store/open.go:41:9: undefined: openFile'
      - log: './main.go:7:2: "os" imported and not used'
      - log: 'cart/total.go:12:9: syntax error: unexpected newline in argument list; possibly missing comma or )'
      - log: 'cart/total.go:12:9: cannot use price (variable of type string) as int value in return statement'
      - log: 'cart/total.go:14:1: missing return'
      - log: 'cart/total.go:12:16: too many arguments in call to sum'
      - log: 'cart/total.go:12:9: not enough return values'
      - log: 'cart/total.go:12:7: assignment mismatch: 1 variable but parse returns 2 values'
      - log: 'cart/total.go:12:9: invalid operation: price + name (mismatched types int and string)'
      - log: 'cart/total.go:12:14: unknown field Prise in struct literal of type Item'
      - log: 'cart/total.go:15:7: duplicate case 1 in expression switch'
      - log: 'cart/total.go:12:6: no new variables on left side of :='
      - log: 'cart/total.go:12:2: declared and not used: tax'
      - log: 'cart/total.go:4:2: imported and not used: "os"'
      - log: 'cart/total.go:4:2: use of internal package mod.example/kv/internal/disk not allowed'
      - log: 'cart/total.go:4:2: cannot find package "mod.example/kv" in any of:'
      - log: 'cart/total.go:4:2: package cart/tax is not in std (/usr/local/go/src/cart/tax)'
      - log: 'cart/total.go:12:15: *Cart does not implement Pricer (missing method Price)'
      - log: 'cart/total.go:4:2: import "mod.example/cart/cmd/shop" is a program, not an importable package'
      - log: "cart/total.go:1:1: expected 'package', found 'EOF'"
      - log: 'cart/item.go:7:6: invalid recursive type Item'
      - log: 'cart/total.go:12:9: multiple-value parse(text) (value of type (int, error)) in single-value context'
      - log: 'cart/total.go:12:9: mismatched types int and string'
      - log: 'cart/total.go:12:1: label outer defined and not used'
      - log: 'cart/total.go:12:6: missing function body'
      - log: 'cart/page.go:9:12: pattern static/*: no matching files found'
      - log: 'cart/total.go:12:5: non-boolean condition in if statement'
      - log: 'cart/total.go:12:13: invalid argument: price (variable of type int) for built-in len'
      - log: 'cart/total.go:12:2: tax declared and not used'
      - log: 'cart/total.go:20:6: Total redeclared in this block'
      - log: 'cart/total.go:12:11: c.Totl undefined (type *Cart has no field or method Totl)'
      - log: 'cart/total.go:12:8: price is not a type'
      - log: 'cart/total.go:20:16: method Cart.Total already declared at cart/total.go:11:16'
      - log: 'cart/total.go:12: undefined: totl'
      - log: 'cart/total.go:4: imported and not used: "os"'
      - log: 'cart/total.go:12: cannot use price (type string) as type int in return argument'
      - log: 'cart/total.go:12: c.Totl undefined (type *Cart has no field or method Totl)'
      - log: 'cart/total.go:12: tax declared and not used'
      - log: |
          package mod.example/cart
              imports mod.example/cart: import cycle not allowed
      - {matches: false, log: &proxy-reset 'store/open.go:9:2: mod.example/kv@v1.2.0: read "https://proxy.example/kv/@v/v1.2.0.zip": connection reset by peer'}
      - matches: false
        log: |
          store/open.go:9:2: could not import mod.example/kv (read: connection reset by peer) (typecheck)
          store/open.go:41:9: undefined: kv (typecheck)

  - id: go-module-download
    title: A Go module could not be downloaded
    class: infra
    general: true
    advice: The module proxy or checksum database failed. Run the job again.
    match:
      # A linter wraps the message over several lines.
      all:
        - regex:
            - '/@v/'
            - '/@latest'
            - '/sumdb/'
            - 'verifying (?:module|go\.mod): '
            - '\?go-get=1'
            - '\.go:\d+:\d+: \S+@v\d'
            - '\bgo: \S+@v\d'
            - 'verifying \S+@v\d'
        - regex:
            - 'connection reset by peer'
            - 'i/o timeout'
            - 'TLS handshake timeout'
            - 'stream error: '
            - 'unexpected EOF'
            - '": EOF'
            - 'http2: (?:server sent GOAWAY|client connection (?:lost|force closed))'
            - ': (?:429|50[0234]) [A-Z]'
            - 'server misbehaving'
            - '[Tt]emporary failure in name'
            - ':443: connect: (?:connection refused|cannot assign requested address|no route to host)'
            - 'Client\.Timeout exceeded'
            - 'connection timed out'
            - 'network is unreachable'
            - 'forcibly closed'
            - 'connection attempt failed'
            - 'timeout awaiting response headers'
            - 'dial tcp: lookup (?:proxy|sum)\.\w+\.org\b'
        - not:
            output:
              - 'https?://(?:localhost|127\.0\.0\.1)\S*/@v/'
              - 'dial udp \S+:53: connect: network is unreachable'  # a build that is given no network
      within: 1
    examples:
      - log: *proxy-reset
      - log: 'go: mod.example/kv@v1.2.0: verifying module: reading https://sum.example/lookup/kv@v1.2.0: 502 Bad Gateway'
      - log: 'go: module mod.example/kv: Get "https://proxy.example/mod.example/kv/@latest": dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'go: Get "https://proxy.example/sumdb/sum.example/supported": net/http: TLS handshake timeout'
      - log: 'go: unrecognized import path "mod.example/kv": https fetch: Get "https://mod.example/kv?go-get=1": EOF'
      - log: 'verifying mod.example/kv@v1.2.0: reading https://sum.example/tile/8/0/001: stream error: stream ID 7; INTERNAL_ERROR; received from peer'
      - log: 'go: mod.example/kv@v1.2.0: read "https://proxy.example/mod.example/kv/@v/v1.2.0.zip": unexpected EOF'
      - log: 'go: mod.example/kv@v1.2.0: http2: server sent GOAWAY and closed the connection; LastStreamID=7, ErrCode=NO_ERROR'
      - log: 'go: mod.example/kv@v1.2.0: dial tcp: lookup proxy.example on 127.0.0.53:53: server misbehaving'
      - log: 'go: mod.example/kv@v1.2.0: dial tcp: lookup proxy.example: Temporary failure in name resolution'
      - log: 'go: mod.example/kv@v1.2.0: dial tcp 192.0.2.7:443: connect: connection refused'
      - log: 'go: mod.example/kv@v1.2.0: net/http: request canceled (Client.Timeout exceeded while awaiting headers)'
      - log: 'go: mod.example/kv@v1.2.0: read tcp 10.0.0.4:41000->192.0.2.7:443: read: connection timed out'
      - log: 'go: mod.example/kv@v1.2.0: dial tcp [2001:db8::7]:443: connect: network is unreachable'
      - log: 'go: mod.example/kv@v1.2.0: wsarecv: An existing connection was forcibly closed by the remote host.'
      - log: 'go: mod.example/kv@v1.2.0: connectex: A connection attempt failed because the connected party did not properly respond after a period of time'
      - log: 'go: mod.example/kv@v1.2.0: net/http: timeout awaiting response headers'
      - log: 'go: mod.example/kv@v1.2.0: dial tcp: lookup proxy.example.org: no such host'
      - {matches: false, log: &no-version 'go: mod.example/kv@v1.9.0: reading https://proxy.example/kv/@v/v1.9.0.mod: 404 Not Found'}
      - {matches: false, log: 'go: mod.example/kv@v1.2.0: Get "http://localhost:3000/mod.example/kv/@v/v1.2.0.mod": EOF'}
      - {matches: false, log: 'cart.go:8:2: mod.example/left@v1.9.1: Get "https://proxy.golang.org/mod.example/left/@v/v1.9.1.zip": dial tcp: lookup proxy.golang.org on 192.0.2.10:53: dial udp 192.0.2.10:53: connect: network is unreachable'}

  - id: go-lint-schema-download
    title: golangci-lint could not download the schema of its configuration
    class: infra
    general: true
    advice: "Run the job again. With `verify: false`, its action needs no such download."
    match:
      all:
        - regex:
            - 'Failed to run: Error: Command failed: \S*golangci-lint(?:\.exe)? config verify'
            - 'failing loading "https://golangci-lint\.run/'
        - regex: 'failing loading "https://golangci-lint\.run/.*'
          followed_by:
            - 'Client\.Timeout exceeded'
            - 'connection reset by peer'
            - '(?:i/o|TLS handshake) timeout'
            - 'status code (?:429|50[0234])'
      within: 2
    examples:
      - log: |
          ##[error]Failed to run: Error: Command failed: /opt/golangci-lint config verify
          [.golangci.yml] validate: compile schema: failing loading "https://golangci-lint.run/jsonschema/v2.json": context deadline exceeded (Client.Timeout exceeded while awaiting headers)
      - log: 'validate: compile schema: failing loading "https://golangci-lint.run/jsonschema/v2.json": read: connection reset by peer'
      - log: 'validate: compile schema: failing loading "https://golangci-lint.run/jsonschema/v2.json": net/http: TLS handshake timeout'
      - log: 'validate: compile schema: failing loading "https://golangci-lint.run/jsonschema/v2.json": returned status code 503'
      - matches: false
        log: |
          ##[error]Failed to run: Error: Command failed: /opt/golangci-lint config verify
          jsonschema: "linters" does not validate: additional properties 'enabel' not allowed

  - id: go-module-files
    title: go.mod, go.sum or vendor does not match the code
    class: code
    general: true
    tags: [compile]
    advice: Run go mod tidy (and go mod vendor, if the project vendors), and push the result.
    match:
      regex:
        - 'missing go\.sum entry'
        - 'go: updates to go\.(?:mod|sum) needed'
        - 'go: inconsistent vendoring'
        - 'Your vendored results are different'
        - '\.go:\d+:\d+: no required module provides package'
        - '\.go:\d+:\d+: cannot find module providing package \S+ import lookup disabled'
        - 'go: errors parsing go\.mod'
    examples:
      - log: 'main.go:5:2: missing go.sum entry for module providing package mod.example/kv'
      - log: 'go: updates to go.mod needed; to update it:'
      - log: 'go: inconsistent vendoring in /src/cart:'
      - log: 'Your vendored results are different:'
      - log: 'main.go:5:2: no required module provides package mod.example/kv; to add it:'
      - log: 'main.go:5:2: cannot find module providing package mod.example/kv: import lookup disabled by -mod=vendor'
      - log: 'go: errors parsing go.mod:'
      - {matches: false, log: *proxy-reset}

  - id: go-module-unusable
    title: A Go module's version does not exist or does not fit
    class: code
    general: true
    fallback: true
    advice: Correct the version in go.mod, or the Go version that the job uses.
    match:
      regex:
        - 'invalid version: unknown revision'
        - '/@v/\S+ (?:404 Not Found|410 Gone)'
        - 'requires go >= [\d.]+ \(running go'
        - 'go: download go\S+ for \S+ toolchain not available'
        - ', but does not contain package '
        - 'module declares its path as: '
        - 'verifying \S+ checksum mismatch'
    examples:
      - log: *no-version
      - log: 'module mod.example/kv@latest found (v1.2.0), but does not contain package mod.example/kv/disk'
      - log: 'go: mod.example/kv@v1.9.0: invalid version: unknown revision v1.9.0'
      - log: 'go: go.mod requires go >= 1.25.0 (running go 1.24.4; GOTOOLCHAIN=local)'
      - log: |
          go: mod.example/kv@v1.2.0: parsing go.mod:
              module declares its path as: mod.example/store
      - log: 'verifying mod.example/kv@v1.2.0: checksum mismatch'
      - {matches: false, log: *proxy-reset}
      - log: 'go: download go1.24 for linux/amd64: toolchain not available'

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
            - regex:
                - '\.go:\d+(?::\d+)?:? .* \((?:errcheck|govet|staticcheck|unused|gofmt|gofumpt|goimports|gci|lll|dupl|funlen|whitespace|godot)\)\s*$'
                - '^(?:##\[error\]|Error: )?\S+\.go:\d+:\d+: .* \((?:[a-z][a-z\d_]{2,24}|(?:SA|ST|S|U)\d{4})\)\s*$'
            - not: {output: 'could not import .*\(typecheck\)'}
        - all:
            - regex: '^(?:##\[error\]|Error: )issues found$'
            - not: *import-lost
        - regex:
            - '\.go:\d+:\d+: exported \w+ \S+ should have comment'
            - '^vet: \S+\.go:\d+:\d+: '
        - regex: '\.go:\d+:\d+: .*'
          followed_by:
            - 'call has arguments but no formatting directives'
            - 'format %\S+ has arg .* of wrong type'
            - 'format %\S+ reads arg'
            - 'from a non-test goroutine'
            - 'the cancel function (?:returned by|is not used)'
            - 'struct field tag .* not compatible'
            - 'unreachable code$'
            - 'self-assignment of '
            - 'passes lock by value'
            - 'copies lock value'
            - 'non-constant format string in call'
            - 'composite literal uses unkeyed fields'
    examples:
      - log: 'store/open.go:20:12: Error return value of `f.Sync` is not checked (errcheck)'
      - log: 'store/open.go:8:2: if-return: redundant if ...; err != nil check (revive)'
      - log: '##[error]issues found'
      - log: 'cart/total.go:11:1: exported function Total should have comment or be unexported'
      - log: 'vet: cart/total_test.go:12:9: undefined: totl'
      - log: 'cart/total.go:12:2: fmt.Printf call has arguments but no formatting directives'
      - log: 'cart/total.go:12:2: fmt.Printf format %d has arg name of wrong type string'
      - log: 'cart/total.go:12:2: fmt.Printf format %s reads arg #2, but call has 1 arg'
      - log: 'cart/total_test.go:14:3: call to (*testing.T).Fatal from a non-test goroutine'
      - log: 'cart/fetch.go:12:7: the cancel function returned by context.WithTimeout should be called, not discarded, to avoid a context leak'
      - log: 'cart/item.go:8:2: struct field tag `json:price` not compatible with reflect.StructTag.Get: bad syntax for struct tag value'
      - log: 'cart/total.go:13:2: unreachable code'
      - log: 'cart/total.go:12:2: self-assignment of total to total'
      - log: 'cart/total.go:11:14: Total passes lock by value: cart.Cart contains sync.Mutex'
      - log: 'cart/total.go:12:7: assignment copies lock value to c: cart.Cart contains sync.Mutex'
      - log: 'cart/total.go:12:20: non-constant format string in call to fmt.Errorf'
      - log: 'cart/total.go:12:9: mod.example/kv.Pair composite literal uses unkeyed fields'
      - {matches: false, log: 'store/open.go:9:2: could not import mod.example/kv (connection reset by peer) (typecheck)'}
      - matches: false
        log: |
          store/open.go:9:2: could not import mod.example/kv (dial tcp 192.0.2.7:443: i/o timeout) (typecheck)
          ##[error]issues found

  - id: go-lint-time-limit
    title: golangci-lint ran out of the time that it allows itself
    class: infra
    general: true
    last_resort: true
    retest: false
    advice: A slow machine or a cold cache does that. If it happens often, raise run.timeout in its configuration.
    match: {contains: 'Timeout exceeded: try increasing it by passing --timeout option'}
    examples:
      - log: 'level=error msg="Timeout exceeded: try increasing it by passing --timeout option"'
      - {matches: false, log: 'level=error msg="Running error: context loading failed: no go files to analyze"'}
      - step: Lint
        log: 'level=error msg="Timeout exceeded: try increasing it by passing --timeout option"'

  - id: go-data-race
    title: The race detector found a data race
    class: code
    general: true
    tags: [test]
    advice: The two stacks show the unguarded accesses. A pass on another run would not mean that it is gone.
    match:
      regex:
        - 'WARNING: DATA RACE'
        - 'race detected during execution of test'
        - 'fatal error: concurrent map '
    examples:
      - log: 'WARNING: DATA RACE'
      - log: '    testing.go:1490: race detected during execution of test'
      - log: 'fatal error: concurrent map writes'
      - {matches: false, log: 'go test -race ./...'}

  - id: go-tempdir-race
    title: A test's temporary directory was written to while it was being removed
    class: flake
    general: true
    advice: Have the test wait for its goroutines and processes before it returns.
    match:
      all:
        - output: 'testing\.go:\d+: TempDir RemoveAll cleanup: \w+ .*directory (?:is )?not empty'
        # Any other line that it logged may be a failure of the test's own.
        - not:
            output:
              - '^\s*(?:[^t\s]|t[^e]|te[^s]|tes[^t]|test[^i]|testi[^n]|testin[^g]|testing[^.])\S*go:\d+: '
              - '(?:testing\.go:\d+:(?: *$| [^T]| T[^e])|^panic: )'
    examples:
      - log: |
          --- FAIL: TestSave (0.03s)
              testing.go:1267: TempDir RemoveAll cleanup: unlinkat /tmp/TestSave1/001: directory not empty
      - matches: false
        log: |
          --- FAIL: TestSave (0.03s)
              setting.go:12: the total is 3
              testing.go:1267: TempDir RemoveAll cleanup: unlinkat /tmp/TestSave1/001: directory not empty
      - matches: false
        log: |
          --- FAIL: TestSave (0.03s)
              testing.go:1267: TempDir RemoveAll cleanup: unlinkat /tmp/TestSave1/001: directory not empty
              testing.go:1490: race detected during execution of test
      - matches: false
        log: |
          --- FAIL: TestSave (0.03s)
              testing.go:1267: TempDir RemoveAll cleanup: unlinkat /tmp/TestSave1/001/a: permission denied
      - matches: false
        log: |
          --- FAIL: TestSave (0.03s)
              testing.go:12: the total is 3
              testing.go:1267: TempDir RemoveAll cleanup: unlinkat /tmp/TestSave1/001: directory not empty

  - id: go-panic
    title: Go code panicked
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Start at the first frame of the stack that is in this repository.
    match:
      regex:
        - '\bpanic: runtime error: '
        - '\bpanic: interface conversion: '
        - '\bpanic: assignment to entry in nil map'
        - '\bpanic: (?:send on|close of) closed channel'
        - '\bpanic: sync: '
        - '\bpanic: reflect[:.]'
        - '\bpanic: duplicate metrics collector'
        - '\bpanic: .* flag redefined: '
        - '\bpanic: regexp: Compile'
        - '\bpanic: close of nil channel'
        - '\bpanic: Log in goroutine after'
        - 'fatal error: (?:all goroutines are asleep|stack overflow|sync: )'
        - '\[PANICKED\]'
        - '\[signal SIGSEGV: segmentation violation'
    examples:
      - log: 'panic: runtime error: index out of range [3] with length 3'
      - log: 'panic: interface conversion: interface {} is string, not int'
      - log: 'panic: assignment to entry in nil map'
      - log: 'panic: send on closed channel'
      - log: 'panic: sync: negative WaitGroup counter'
      - log: 'panic: reflect: call of reflect.Value.Type on zero Value'
      - log: 'panic: duplicate metrics collector registration attempted'
      - log: 'panic: /tmp/go-build1/b001/cart.test flag redefined: kubeconfig'
      - log: 'panic: regexp: Compile(`(a`): error parsing regexp: missing closing ): `(a`'
      - log: 'panic: close of nil channel'
      - log: 'panic: Log in goroutine after TestTotal has completed: done'
      - log: 'fatal error: all goroutines are asleep - deadlock!'
      - log: '  [PANICKED] Test Panicked'
      - log: '[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x4f2a1c]'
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
        - regex:
            - '--- FAIL: (?:Test|Example|Fuzz|Benchmark)'
            - '\bError Trace:\s'
            - 'found unexpected goroutines:'
            - '\bError:(?:\t|\s\s+)(?:Not equal:|Should (?:be|not) |An error is expected)'
            - '_test\.go:\d+: .*(?:\bgot\b.*\bwant|\bwant\b.*\bgot|[Ee]xpected\b.*\bgot|\(-want \+got\))'
        - all:
            - test:
                - '^Test[A-Z_\d]\w*(?:/|$)'
                # After an import path.
                - '^\S+/[a-z\d_.-]+[ .]Test[A-Z_\d]\w*(?:/|$)'
            # Other languages name tests so too, but as members of a class.
            - not: {test: '^(?:[^/ ]*\.|[A-Z]\w*/)?[A-Z][^/ ]*\.Test[A-Z_\d]'}
    examples:
      - log: |
          --- FAIL: TestTotal (0.00s)
              cart_test.go:12: got 3, want 4
      - log: |2
                  Error Trace:    /src/cart/total_test.go:12
                  Error:          Not equal:
      - log: '    leaks.go:78: found unexpected goroutines:'
      - log: '<testsuite><testcase classname="mod.example/Shop/cart" name="TestTotal"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase classname="cart" name="TestTotal/v1.2_Empty"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase classname="" name="mod.example/shop/cart TestTotal"><failure/></testcase></testsuite>'
      - {matches: false, log: '--- PASS: TestTotal (0.00s)'}
      - {matches: false, log: '<testsuite><testcase classname="" name="org.example.TestCart"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="org.example.TestCart" name="TestCart"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="TestCart" name="testTotal"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="Shop.CartTests" name="TestTotal"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="Sizes/CartTest" name="TestTotal/0"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="" name="tests.test_cart.TestCart"><failure/></testcase></testsuite>'}
      - {matches: false, log: '<testsuite><testcase classname="" name="spec/cart/TestCart"><failure/></testcase></testsuite>'}
      - {matches: false, log: 'Error: Should not reach here'}

  - id: gomega-assertion
    title: A Gomega assertion failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run the spec with ginkgo --focus. If it fails without the change too, report it as a flake.
    match:
      all:
        - output:
            - '^\s*(?:not )?to equal\s*$'
            - '^\s*(?:not )?to be (?:true|false|nil|empty|equivalent to|identical to|[<>=]=?)\s*$'
            - '^\s*(?:not )?to have (?:length|key|prefix|suffix)\s*$'
            - '^\s*(?:not )?to contain (?:substring|elements?)\s*$'
            - '^\s*(?:not )?to consist of\s*$'
            - '^\s*(?:not )?to match \w+(?: \w+)?\s*$'
        - not:
            output:
              - 'Timed out after \d'
              - 'timed out waiting for the condition'
    examples:
      - log: |
          [FAILED] Expected
              <int>: 3
          to equal
              <int>: 4
      - log: |
          [FAILED] Expected
              <bool>: false
          to be true
      - log: |
          [FAILED] Expected
              <[]string | len:0, cap:0>: []
          to have length
              <int>: 1
      - log: |
          [FAILED] Expected
              <string>: empty cart
          to contain substring
              <string>: total
      - log: |
          [FAILED] Expected
              <[]int | len:1, cap:1>: [3]
          to consist of
              <[]int | len:1, cap:1>: [4]
      - log: |
          [FAILED] Expected
              <string>: empty cart
          to match regular expression
              <string>: ^total
      - matches: false
        log: |
          [FAILED] Timed out after 60.001s.
          Expected
              <bool>: false
          to be true
      - matches: false
        log: |
          [FAILED] Expected
              <*errors.errorString>: timed out waiting for the condition
          to be nil

  - id: go-build-failed
    title: A Go package's tests did not build
    class: code
    general: true
    fallback: true
    advice: Run go vet on that package, fix what it lists, and push.
    match:
      all:
        - regex: '^FAIL\s+\S+ \[build failed\]'
        - not:
            output:
              - 'signal: killed'
              - 'no space left on device'
              - 'cannot allocate memory'
    examples:
      - log: 'FAIL mod.example/cart [build failed]'
      - {matches: false, log: 'FAIL mod.example/cart [setup failed]'}
      - matches: false
        log: |
          mod.example/cart: /usr/local/go/pkg/tool/linux_amd64/compile: signal: killed
          FAIL mod.example/cart [build failed]
      - matches: false
        log: |
          compile: writing output: write /tmp/go-build1/b9/_pkg_.a: no space left on device
          FAIL mod.example/cart [build failed]
      - matches: false
        log: |
          fork/exec /usr/local/go/pkg/tool/linux_amd64/link: cannot allocate memory
          FAIL mod.example/cart [build failed]
