gates:
  - "C:\users"
