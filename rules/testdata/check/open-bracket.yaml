packs: [prow, openshift
labels: true
