rules:
  - id: a
   title: b
