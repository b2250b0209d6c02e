rules:
  - id: a
    title: 'never closed
    class: code
