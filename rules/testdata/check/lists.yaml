rules:
  - id: mistakes
    title: Each is reported at its own line
    class: code
    match:
      any:
        - regex:
            - the pump is stuck
            - 'the valve (is stuck'
            - error: no water
            - [nested, list]
            -
        - contains:
            - the pump is dry
            - ''
        - output: []
        - regex: [0-9]
        - {contains: the pump, followed_by: is dry}
        - regex: the pump
          followed_by:
            - is loud
            - 'is (hot'
  - id: warnings
    title: 'Pump {{pump}} of {{plant}}'
    class: product
    match:
      any:
        - regex:
            - 'pump (?P<pump>\d+) leaks'
            - 'a leak in pump (?P<pump>\d+)'
            - error
        - contains:
            - the tank leaks
            - 'tank \d+ leaks'
  - id: wide
    title: Goes first
    class: flake
    retest: false
    match: {contains: [the hose burst, the hose froze, the hose split]}
  - id: narrow
    title: Is shadowed
    class: flake
    retest: false
    match: {regex: ['the hose froze at \d+', the hose burst]}
