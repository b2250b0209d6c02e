version: "2"
run:
  tests: true
  timeout: 30m
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        deciding:
          files:
            - "**/internal/scan/*.go"
            - "**/internal/junit/*.go"
            - "**/internal/outline/*.go"
            - "**/internal/cause/*.go"
            - "**/internal/failure/*.go"
            - "**/internal/phase/*.go"
            - "**/internal/match/*.go"
            - "**/internal/location/*.go"
            - "**/internal/verdict/*.go"
            - "**/internal/triage/*.go"
            - "**/internal/insight/*.go"
            - "**/internal/retest/*.go"
            - "**/internal/report/*.go"
            - "**/internal/baseline/*.go"
            - "**/internal/gate/*.go"
            - "**/internal/cluster/*.go"
            - "**/internal/logtime/*.go"
            - "**/internal/matrix/*.go"
            - "**/internal/pull/*.go"
            - "**/internal/command/*.go"
            - "**/rules/*.go"
            - "!$test"
          deny:
            - {pkg: net/http, desc: deciding touches no network}
            - {pkg: github.com/citriage/ci-triage/internal/github, desc: deciding stays apart from fetching}
            - {pkg: github.com/citriage/ci-triage/internal/prow, desc: deciding stays apart from fetching}
            - {pkg: github.com/citriage/ci-triage/internal/store, desc: deciding stays apart from fetching}
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (net.Conn).Close
    forbidigo:
      forbid:
        - {pattern: '^time\.(Now|Since|Until)$', msg: deciding is handed the time}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: '^(internal/(scan|junit|outline|cause|failure|phase|match|location|verdict|triage|insight|retest|report|baseline|gate|cluster|logtime|matrix|pull|command)|rules)/[^/]+$'
      - linters: [forbidigo]
        path: '_test\.go$'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
