rules:
  - id: bad-patterns
    title: Patterns that Go does not take
    class: code
    match:
      any:
        - regex: 'refused(?!.*retrying)'
        - regex: '(?<!re)trying'
        - regex: 'refused(?= by)'
        - regex: '(?<=port )\d+'
        - regex: '(\w+) and \1'
        - regex: 'done\Z'
        - regex: 'a*+b'
        - regex: '*.log is missing'
        - regex: 'call to foo( failed'
        - regex: 'C:\Users\me'
        - regex: 'x{2000}'
        - regex: '(?P<the name>x)'
        - regex: '(abcdefghijklmnopqrstuvwxyz){1000}'
        - regex: ''
        - regex: |
            first line
            second line
