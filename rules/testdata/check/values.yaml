version: 2
packs: [openshfit]
comment: sometimes
labels: maybe
retest:
  max_per_job: -1
  max_per_commit: many
  delay: 10
rules:
  - id: has a space
    title: ''
    class: unknown
    issue: bug 12
    owner:
    fixed: last week
    symptoms: [has a space]
    when:
      phase: [instal, upgrade]
      versions: 4.1.2
      until: 01/02/2024
    match: {contains: disk is full}
  - id: empty-range
    title: [not, a, title]
    class: code
    when: {versions: '>=4.5 <4.1'}
    match: disk is full
    examples:
      - job: unit
      - files: {../outside.log: text}
      - files: [pod.log]
      - just a line
