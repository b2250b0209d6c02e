# The machine that runs the job. A job can fill its own disk, so that earns no
# retest; a kill or a timeout with no stated reason has no rule. The examples are composed.
version: 1
rules:
  - id: host-disk-full
    title: The machine ran out of disk space
    class: infra
    general: true
    retest: false
    advice: A fresh machine has the same disk. Free space earlier in the job, or use a larger one.
    match:
      any:
        - status: &full '(?:IOException: |Errno 28\] |ENOSPC: |(?:write|mkdir|open|copy_file_range|symlink) \S*/\S*: |[Ww]rite error: |[Cc]annot (?:write|create|mkdir|open)[^:]*: |error writing [^:]*: |final link failed: |output stream: |failed to (?:write|copy|register layer|extract).*)[Nn]o space left on device|No space left on device \(os error 28\)|There is not enough space on the disk|You don.t have enough free space in /'
        - regex: *full
    examples:
      - log: 'compile: writing output: write /tmp/go-build1/b9/_pkg_.a: no space left on device'
      - {matches: false, log: 'update map: no space left on device'}

  - id: host-docker-down
    title: The job's Docker daemon did not start
    class: infra
    general: true
    retest: false
    advice: Check that the job asks for Docker. If it does, run it again.
    match: {regex: 'Cannot connect to the Docker daemon at|error during connect: .*docker_engine'}
    examples:
      - log: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?
      - {matches: false, log: 'Waiting for docker to be ready, sleeping for 1 seconds.'}

  - id: host-file-busy
    title: A file was still in use by another process
    class: flake
    general: true
    advice: This is a race with a fork or a system scanner. Have the command retry.
    match: {regex: 'fork/exec \S+ text file busy|Text file busy \(os error 26\)|kind: ExecutableFileBusy|spawn ETXTBSY|hdiutil: (?:create failed|couldn.t (?:eject|unmount) \S+) - Resource busy'}
    examples:
      - log: 'fork/exec /tmp/build1/helper: text file busy'
      - {matches: false, log: 'fork/exec /tmp/build1/helper: exec format error'}

  - id: host-port-taken
    title: A randomly chosen port was taken before it was used
    class: flake
    general: true
    advice: Listen on port 0 and keep the listener, rather than choosing a free port first.
    match:
      all:
        - regex: 'listen tcp \S*:(?:3[3-9]|4\d)\d{3}: bind: address already in use'
        # People choose round numbers.
        - not: {output: '(?:00|3333|4444): bind: address already in use'}
    examples:
      - log: 'listen tcp 127.0.0.1:41873: bind: address already in use'
      - {matches: false, log: 'listen tcp :8080: bind: address already in use'}
      - {matches: false, log: 'listen tcp :40000: bind: address already in use'}

  - id: host-compiler-killed
    title: A compiler was killed, most likely for want of memory
    class: infra
    general: true
    retest: false
    whole_job: true
    symptoms: [actions-runner-lost]
    advice: A fresh machine has the same memory. Build fewer things at once, or use a larger one.
    match: {regex: 'fatal error: Killed signal terminated program|internal compiler error: Killed|ld terminated with signal 9|/(?:compile|link): signal: killed|rustc .*\(signal: 9, SIGKILL'}
    examples:
      - log: 'g++: fatal error: Killed signal terminated program cc1plus'
      - {matches: false, log: 'signal: killed'}
