# GitLab's runner. It also says "system failure" of a job that names an image,
# a secret or a shell that it cannot have. The examples are composed.
version: 1
rules:
  - id: gitlab-runner-failed
    title: GitLab's runner failed by itself
    class: infra
    tags: [machine]
    general: true
    whole_job: true
    symptoms: [host-docker-down]
    advice: Run the job again. If it keeps happening, tell the runner's owners.
    match:
      all:
        - any:
            - regex:
                - '^ERROR: Job failed \(system failure\): '
                - '^There has been an? (?:runner system|API|scheduler) failure'
            # The runner may tidy up between the two, and no hit counts after that.
            - sequence:
                - regex: '^WARNING: Failed to pull image with policy '
                - regex: '^ERROR: Job failed \(system failure\): failed to pull image'
              within: 4
        - not:
            output:
              - 'ERROR: Job failed.*(?:manifest unknown|manifest for .* not found|: not found|access denied|[Uu]nauthorized|[Ff]orbidden|invalid reference)'
              - 'ERROR: Job failed.*(?:image pull failed: Back-off|InvalidImageName|allowed_(?:images|services|pull_policies)|is invalid|unsupported)'
              - 'ERROR: Job failed.*(?:executable file not found|exec format error|prepare environment: exit (?:status|code) |resolving secrets)'
              - 'ERROR: Job failed.*(?:OOMKilled|[Nn]o space left on device|exceeded its local ephemeral)'
    examples:
      - log: 'ERROR: Job failed (system failure): prepare environment: waiting for pod running: timed out waiting for pod to start'
      - log: 'ERROR: Job failed (system failure): aborted: terminated'
      - log: |
          WARNING: Failed to pull image with policy "always": Error: layer not known
          Cleaning up project directory and file based variables
          ERROR: Job failed (system failure): failed to pull image "shop/ci:1" with specified policies [always]: Error: layer not known
      - log: 'There has been a runner system failure, please try again'
      - {matches: false, log: 'ERROR: Job failed: exit code 1'}
      - {matches: false, log: 'ERROR: Job failed: execution took longer than 1h0m0s seconds'}
      - {matches: false, log: 'ERROR: Job failed (system failure): Error response from daemon: pull access denied for shop/cart'}
      - {matches: false, log: 'ERROR: Job failed (system failure): prepare environment: image pull failed: Back-off pulling image "shop/cart:v9"'}
      - {matches: false, log: 'ERROR: Job failed (system failure): prepare environment: exit status 1'}
      - {matches: false, log: 'ERROR: Job failed (system failure): Error response from daemon: mkdir /var/lib/docker/1a2b: no space left on device'}

  - id: gitlab-transfer-failed
    title: The runner could not reach GitLab or the image's registry
    class: infra
    general: true
    fallback: true
    advice: Run the job again.
    match:
      regex:
        - '^ERROR: Job failed: failed to pull image .*'
        - '^ERROR: (?:Downloading|Uploading) artifacts .*coordinator\.\.\. .*'
      followed_by:
        - '(?:status|HTTP)\W{1,3}(?:429|50[0234])\b'
        - 'connection reset'
        - '(?:i/o|handshake) timeout'
        - 'deadline exceeded'
        - 'unexpected EOF'
        - 'network is unreachable'
    examples:
      - log: 'ERROR: Uploading artifacts as "archive" to coordinator... error  error=write: connection reset by peer'
      - log: 'ERROR: Downloading artifacts from coordinator... error  error=net/http: TLS handshake timeout'
      - log: 'ERROR: Job failed: failed to pull image "shop/ci:1" with specified policies [always]: context deadline exceeded'
      - log: 'ERROR: Job failed: failed to pull image "shop/ci:1" with specified policies [always]: connect: network is unreachable'
      - log: 'ERROR: Job failed: failed to pull image "registry.example/shop/ci:1" with specified policies [always]: unexpected EOF'
      - log: 'ERROR: Downloading artifacts from coordinator... error  id=7 responseStatus=502 Bad Gateway status=502'
      - {matches: false, log: 'ERROR: Uploading artifacts as "archive" to coordinator... too large archive  id=7 status=413'}
      - {matches: false, log: 'ERROR: Job failed: failed to pull image "shop/ci:9" with specified policies [always]: manifest unknown'}
