rules:
  - id: a
    title: caf�
    owner: [31mred
