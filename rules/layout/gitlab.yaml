# GitLab's runner. A carriage return hides each section_start marker, as it does
# on a terminal, so the steps go by the headings that follow them.
version: 1
layout:
  steps:
    # The runner tidies up before it says that the job failed, so the sections
    # after the script begin no step.
    - tool: GitLab CI
      start:
        - '^(?P<name>Getting source from Git repository)(?:\s+[\d:]+)?$'
        - '^Executing "(?P<name>\w+)" stage of the job script'
      failed: '^ERROR: Job failed\b'

  clues:
    - kind: cleanup
      lines: '^(?:Running after_script|Uploading artifacts for failed job|Saving cache for failed job)\b'
    - kind: harmless
      lines: '^Cleaning up (?:project directory and )?file based variables'
    - kind: trace
      lines: '^(?:Uploading artifacts|Saving cache) for failed job|^Uploading artifacts\.\.\.'
