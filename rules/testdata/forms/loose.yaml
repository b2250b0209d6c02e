---
packs: Prow
labels: No
ignore_jobs: lint
gates:
retest: {enabled: yes, delay: 1h 30m}
rules:
- id: 1234
  title: >
    The mirror {{ host }}
    is down – again
  class: Flake
  tags: Mirror
  fixed: 4.10
  when:
    phase: INSTALL
    versions: 4.10
    until: 2030-06-01T17:00:00Z
  match:
    all:
      regex: |
        fetching from (?P<host>\S+): status 50\d
      files: ./**/pod.log
  examples:
  - log: "fetching from a.example: status 503\ngiving up\n"
    matches: 'True'
  - {log: all is well, matches: off}
- id: second
  title: "The mirror {{host}} is down – again"
  class: CODE
  match: {all: [{regex: "fetching from (?P<host>\\S+): status 50\\d", files: "**/pod.log"}]}
...
---
