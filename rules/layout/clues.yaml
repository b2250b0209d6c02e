# What kinds of line say about a failure.
version: 1
layout:
  clues:
    - kind: crash
      lines:
        - '^(?:panic|fatal error): '
        - '^FAIL\s+\S+ \[(?:build|setup) failed\]'
    - kind: diagnosis
      lines:
        - '^\S+\.\w+:\d+:\d+: '
        - 'AssertionError'
    - kind: error
      lines: '(?i)\b(?:error|fatal)\b'
    - kind: echo
      lines: 'exit(?:ed with)? (?:code|status)'
