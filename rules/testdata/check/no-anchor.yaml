ignore_jobs: *jobs
