rules:
  - id: conditions
    title: Conditions that make no sense
    class: code
    match:
      all:
        - test: TestOpen
          output: disk is full
        - files: [pod.log]
        - any: []
        - {test: TestOpen, files: pod.log}
        - {contains: disk is full, within: 3}
        - {contains: disk is full, min_count: 0}
        - not: [{contains: disk is full}]
        - {contains: disk is full, files: ['/var/log/*', 'logs\pod.log', 'logs/[a']}
  - id: sequences
    title: Sequences are lines of one file
    class: code
    match:
      sequence:
        - test: TestOpen
        - {contains: disk is full, files: pod.log}
  - id: archive
    title: An archive needs files
    class: code
    match: {contains: disk is full, archive: bundle.tar}
