labels: true
comment: never
packs: []
