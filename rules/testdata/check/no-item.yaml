packs: [prow, , openshift]
