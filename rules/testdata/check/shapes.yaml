%YAML 1.2
---
rules:
  - id: text
    title: Text in the place of a condition
    class: product
    match: the pump is stuck
  - id: list
    title: A list with no all or any
    class: product
    match:
      - contains: the pump is stuck
  - id: globs
    title: Globs with no quotes
    class: product
    match:
      contains: the valve is stuck
      files: [**/pump.log, *.txt]
  - id: slashes
    title: A pattern from another language
    class: product
    match: {regex: '/pump stalled/i'}
  - id: refused
    title: A refused pattern is shadowed by nothing
    class: product
    match: {regex: '(valve'}
