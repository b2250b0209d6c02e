rules:
  - id: a
    title b
    class: code
