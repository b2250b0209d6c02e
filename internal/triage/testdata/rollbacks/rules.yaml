version: 1
packs: []
rules:
  - id: stuck
    title: Stuck on {{operator}}
    class: product
    tags: [rollback]
    match: {regex: 'Could not update deployment "(?P<operator>[\w-]+)"'}
