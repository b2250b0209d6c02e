# Every other file here says the same as this one, in another way.
version: 1
packs: [prow]
labels: false
ignore_jobs: [lint]
retest:
  enabled: true
  delay: 1h30m
rules:
  - id: '1234'
    title: The mirror {{host}} is down – again
    class: flake
    tags: [mirror]
    fixed: '4.10'
    when:
      phase: [install]
      versions: '>=4.10 <4.11'
      until: '2030-06-01'
    match:
      all:
        - regex: 'fetching from (?P<host>\S+): status 50\d'
          files: ['**/pod.log']
    examples:
      - log: |
          fetching from a.example: status 503
          giving up
      - log: all is well
        matches: false
  - id: second
    title: The mirror {{host}} is down – again
    class: code
    match:
      all:
        - regex: 'fetching from (?P<host>\S+): status 50\d'
          files: ['**/pod.log']
