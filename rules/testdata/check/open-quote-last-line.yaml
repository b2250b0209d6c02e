labels: true
ignore_jobs: ["lint\\d