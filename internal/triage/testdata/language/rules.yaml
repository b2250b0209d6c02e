version: 1
packs: []
