rules:
  - id: a
    examples:
      - log: |
	  text
