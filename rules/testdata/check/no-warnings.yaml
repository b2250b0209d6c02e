rules:
  - id: narrowed
    title: One narrow condition narrows the group
    class: code
    when: {until: 2025-06-01}
    match:
      all:
        - contains: error
        - contains: the mirror is down  # a real comment
  - id: counted
    title: An observing rule may be broad
    class: flake
    observe: true
    match: {contains: timeout}
  - id: old-bug
    title: A bounded rule beside a general one
    class: product
    when: {versions: 4.10}
    match: &stuck {contains: the operator is stuck}
  - id: general
    title: The general one
    class: product
    match: *stuck
