rules:
  - id: disk-full
    title: '{{nod}} is out of disk'
    class: code
    match: {regex: 'no space on (?P<node>\S+)'}
  - id: disk-full
    title: '{{node}} is out of inodes'
    class: code
    match:
      all:
        - contains: no inodes left
        - not: {regex: 'cleaning (?P<node>\S+)'}
