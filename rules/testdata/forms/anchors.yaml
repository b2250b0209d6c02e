%YAML 1.1
---
packs: [prow]
labels: false
ignore_jobs: [lint]
retest: {delay: 90m}
rules:
  - <<: &shared
      title: The mirror {{host}} is down – again
      class: flake
      match:
        all:
          - {regex: 'fetching from (?P<host>\S+): status 50\d', files: '**/pod.log'}
    id: !!str 1234
    tags: [mirror]
    fixed: v4.10
    when: {phase: install, versions: '> 4.9, <= 4.10', until: 2030-06-01}
    examples:
      - log: |
          fetching from a.example: status 503
          giving up
      - {log: all is well, matches: false}
  - class: code
    <<: *shared
    id: second
