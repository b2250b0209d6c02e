- id: a
  title: b
