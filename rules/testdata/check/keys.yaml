pack: [prow]
ignoreJobs: [lint]
colour: blue
shared: &shared {contains: disk is full}
retest:
  max_per_jobs: 1
rules:
  - id: misspelt
    titel: A misspelt key is still read
    clas: produkt
    match:
      regexp: 'disk (is full'
      min-count: 2
  - name: from-another-tool
    title: Words that other tools use
    class: code
    phase: install
    match:
      pattern: disk is full
  - id: twice
    title: One
    title: Two
    class: code
    match: {contains: disk is full}
  - id: bare
