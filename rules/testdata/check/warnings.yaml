disable: [disk-ful, switched-off]
rules:
  - id: broad
    title: Matches nearly anything
    class: code
    match:
      any:
        - contains: disk is full
        - regex: 'out of memory|'
  - id: generic
    title: Matches any failure
    class: code
    match: {regex: '(?i)error'}
  - id: only-not
    title: Has nothing to look for
    class: code
    match: {not: {contains: all is well}}
  - id: disk-full
    title: Retests with no counter-example
    class: infra
    match: {contains: no space left on the volume}
  - id: shadowed
    title: Says the same again
    class: code
    match: {contains: no space left on the volume}
  - id: expired
    title: Ended yesterday
    class: code
    symptoms: [no-such-thing-at-all]
    when: {until: 2025-05-31}
    match: {contains: the mirror is down}
  - id: switched-off
    title: Cannot match
    class: code
    match:
      any:
        - contains: 'waited \d+ seconds'
        - regex: 'first\nsecond'
        - contains: “pasted from a document”
