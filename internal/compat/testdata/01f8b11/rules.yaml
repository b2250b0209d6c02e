# A composed file that uses every key of the format.
version: 1
packs: [go, openshift, rollback]
disable: [rollback-incomplete]
comment: always
labels: false
ignore_jobs: ['^docs$']
gates: ['^everything$']
retest:
  enabled: true
  max_per_job: 3
  max_per_commit: 4
  delay: 25m

rules:
  - id: no-lease
    title: The pool {{pool}} had no lease to give
    class: infra
    issue: https://tracker.example/1
    see_also: [https://tracker.example/2]
    owner: fixtures
    advice: Wait for the retest.
    tags: [leases]
    symptoms: [slow-disk]
    match:
      regex: 'no lease from (?P<pool>\S+) after'
    examples:
      - log: 'error: no lease from pool-3 after 30s'
      - {log: 'error: no lease from pool-3: no such pool', matches: false}

  - id: stuck-going-back
    title: The rollback stuck
    class: product
    issue: https://tracker.example/3
    see_also: [https://tracker.example/4]
    owner: upgrades
    advice: Read the operator's log.
    tags: [rollback]
    fixed: 2020-06-30
    when:
      job: rollback
      phase: [rollback]
    match:
      any:
        - contains: Cluster did not complete aborted upgrade
        - contains: never came back

  - id: slow-disk
    title: The install stalled on a slow disk
    class: flake
    retest: false
    fallback: true
    fixed: '4.12'
    when:
      versions: '>=4.1 <4.11'
      until: 2099-12-31
    match:
      all:
        - {contains: disk is slow, min_count: 2}
        - archive: '**/bundle.tar'
          files: '**/*.log'
          sequence:
            - regex: 'fsync took \d{2,}s'
            - contains: lost the lead
          within: 20
        - not: {contains: invalid install config}
    examples:
      - started: 2026-03-02
        log: |
          installing widgets 4.10
          error: disk is slow
          error: disk is slow
        files:
          artifacts/bundle.tar/pods/database.log: |
            fsync took 14s
            lost the lead

  - id: smoke-check-slow
    title: The login check gave up
    class: flake
    match:
      all:
        - test: '^login$'
        - output: 'not ready after \d+s'
    examples:
      - log: |
          check login went wrong
          error: not ready after 5s
      - matches: false
        log: |
          check login went wrong
          error: got 2, want 3

  - id: agent-lost
    title: The agent went away
    class: infra
    whole_job: true
    match:
      status: agent went away
    examples:
      - {job: e2e, status: The agent went away.}
      - {status: Job failed., matches: false}

  - id: publishing
    title: Publishing failed
    class: code
    observe: true
    match:
      step: '^publish widgets$'
    examples:
      - {step: publish widgets, log: 'error: refused'}

layout:
  steps:
    - tool: our agent
      start: '^>>> begin (?P<name>.+)'
      script_end: '^>>> output'
      passed: '^>>> fine'
      failed: '^>>> broken'
      error: '^>>> trouble'
      epilogue: '^>>> summary'
  tests:
    - tool: our smoke checks
      failed: '^check (?P<name>\S+) went wrong'
      end: '^checks are over'
    - tool: our long checks
      heading: '^long checks:'
      start: '^long check begins: '
      failed: '^long check failed: (?P<name>.+)'
      name_until: ';'
      output: around
      listed: '^long check to mend: (?P<name>.+)'
      passed: '^long check passed: (?P<name>.+)'
      end: '^long checks are over'
  summaries:
    - test: '^no widget restarts$'
      event: '^widget \S+ restarted'
  consequences:
    - steps: '^sweep up$'
      tests: '^smoke wrapper$'
      tests_after: '^smoke report ends'
  phases:
    - phase: install
      lines: '^installing widgets'
      steps: '^install widgets$'
  versions: ['^installing widgets (?P<version>\d+\.\d+)']
  rollbacks:
    - jobs: db-downgrade
      started: starting the new binary
      turned: restoring the old binary
      finished: the old binary is up
      towards: 'moving widgets to (?P<version>\d+\.\d+)'
      history: '**/widget-history.json'
      history_jobs: db-history
  clues:
    - kind: harmless
      lines: 'error budget: \d+% left'
