rules:
  - id: refused
    title: Wide, and of the most serious class
    class: code
    match: {regex: 'connection (?:refused|reset)'}
  - id: mirror-refused
    title: Loses on class
    class: product
    when: {job: build}
    match:
      all:
        - regex: 'mirror \S+: connection refused'
        - not: {contains: retrying}
  - id: test-refused
    title: Wins, as it names the test
    class: product
    match:
      all: [{test: TestDial}, {contains: connection refused}]
  - id: other-file
    title: Reads another file
    class: product
    match: {contains: connection refused, files: pod.log}

  - id: ordered
    title: The first of two alike
    class: product
    match: &ordered
      sequence: [contains: lease lost, contains: shutting down]
  - id: ordered-again
    title: Loses on order
    class: product
    match: *ordered
  - id: reversed
    title: Another order is another match
    class: product
    match:
      sequence: [contains: shutting down, contains: lease lost]

  - id: general
    title: A fallback shadows no other kind of rule
    class: code
    fallback: true
    match: {contains: cannot mount}
  - id: specific
    title: Wins over the fallback
    class: product
    match: {contains: cannot mount the cache}
