labels: true
'comment'
packs: []
