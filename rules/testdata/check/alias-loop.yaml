rules:
  - match: &loop
      not: *loop
