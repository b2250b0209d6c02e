rules:
  - id: quoting
    title: {{step}} ran out of disk
    class: code
    when:
      versions: >=4.1 <4.5
    match:
      any:
        - regex: "wrote \d+ of \d+ bytes"
        - regex: "\bENOSPC\b"
        - regex: [a-z]+ is (?P<step>full)
        - contains: error: disk is full
        - contains: 'can't write the file'
        - contains: "disk" is full
        - contains: [ERROR]
        - contains: ##[error]disk is full
        - contains: !important disk is full
        - contains: null
        - contains: disk is full on node #12
        - contains: disk is full
          files: **/pod.log
