# Container registries and image builds. ImagePullBackOff follows a rate limit and
# a missing tag alike, so no rule rests on it. The examples are composed.
version: 1
rules:
  - id: registry-rate-limit
    title: A container registry limited the rate of pulls
    class: infra
    general: true
    advice: The limit resets by itself. To avoid it, sign in or pull through a mirror.
    match:
      all:
        - any:
            - regex: &limited '(?:^|[^"]|[=:] ?")toomanyrequests: |TOOMANYREQUESTS: |reached your (?:unauthenticated )?pull rate limit|/v2/\S+ 429 Too Many Requests|too many requests to registry|429 Too Many Requests - Server message|(?:HTTP status|from registry):? 429'
            # A test of a cluster is failed by the pull that its pod's events report.
            - output: '(?:Failed to pull image|ErrImagePull|failed to pull and unpack image).*(?:toomanyrequests|429 Too Many Requests|pull rate limit)'
        - not: {sequence: [{regex: *limited}, {contains: Successfully pulled image}]}
        # What pytest quotes may have come from a mock.
        - not: {output: '^E {3,}.*toomanyrequests|^>? +raise .*toomanyrequests'}
    examples:
      - log: 'Error response from daemon: toomanyrequests: You have reached your pull rate limit.'
      - {matches: false, log: &no-tag 'Error response from daemon: manifest for registry.example/app:v9 not found: manifest unknown'}
      - matches: false
        log: |
          Failed to pull image "registry.example/app": toomanyrequests: slow down
          Normal Pulled: Successfully pulled image "registry.example/app" in 2s
      - {matches: false, log: '>       raise RegistryError("toomanyrequests: slow down")'}
      - {matches: false, log: 'E       cart.RegistryError: toomanyrequests: slow down'}

  - id: registry-unavailable
    title: A container registry did not answer properly
    class: infra
    general: true
    advice: The registry or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - regex: '(?:received unexpected HTTP status|invalid status code from registry|[Ii]nvalid status code returned when fetching blob|error pulling image configuration: .*status):? 5\d\d'
            - regex: '(?:Error response from daemon: (?:Get|Head) |[Ff]ailed to pull (?:and unpack )?image|failed to (?:resolve source metadata|resolve reference|fetch (?:oauth|anonymous) token|do request|authorize|push|copy)|[Ee]rror pulling image|pinging (?:container|docker) registry|initializing source docker:|(?:reading|writing|copying|fetching) (?:blob|manifest)|failed to solve: .*https://|unable to read image|unable to (?:push|upload|retrieve source image)|https://\S+/v2/\S*(?:manifests|blobs|token)\b|https://\S+/v2/\\?").*(?:\b50[0234] (?:Internal|Bad|Service|Gateway)|status(?: code)?:? 50[0234]|i/o timeout|TLS handshake timeout|connection reset by peer|connection timed out|unexpected EOF|": EOF|Client\.Timeout exceeded|timeout awaiting response headers|request canceled while waiting|": context deadline exceeded|stream error: |server misbehaving|[Tt]emporary failure in name|use of closed network connection|read/write on closed pipe|:443: connect: (?:connection refused|network is unreachable))'
            - regex: 'failed to solve: .*(?:unexpected status.*: 50[0234] |cannot reuse body, request must be retried|failed to parse error response 5\d\d)|unexpected status from \w+ request to \S+ (?:429|5\d\d)\b|error parsing HTTP (?:408|5\d\d) response body|(?:[Ee]rror writing blob|[Ff]ailed to push).*(?:blob upload (?:unknown|invalid)|unknown blob)|^(?:unknown blob|blob upload unknown)$|(?:Pull|Push) image still failed due to error: .*(?:unexpected EOF|i/o timeout|connection reset by peer|\b50[0234] [A-Z])'
            # Worded like an assertion, which regex would pass over.
            - output: 'short read: expected \d+ bytes but got \d+: unexpected EOF'
        - not: {output: 'https?://(?:localhost|127\.0\.0\.1|kind-registry)(?::\d+)?/v2/'}
    examples:
      - log: 'Error response from daemon: Get "https://registry.example/v2/": net/http: TLS handshake timeout'
      - log: 'Error: reading blob sha256:ab12: received unexpected HTTP status: 502 Bad Gateway'
      - {matches: false, log: 'Error response from daemon: Get "http://localhost:5000/v2/": EOF'}
      - {matches: false, log: *no-tag}
      - log: 'ERROR: failed to solve: short read: expected 4096 bytes but got 0: unexpected EOF'
      - log: 'ERROR: unexpected status from HEAD request to https://registry.example/v2/app/manifests/1: 520'

  - id: registry-image-missing
    title: An image that the job names does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its name or tag. If the change did not touch it, ask the image's owners.
    match:
      regex: '(?:Failed to pull image|failed to solve: .*(?:resolve source metadata|load cache key)|docker: Error response from daemon|creating build container).*(?:manifest unknown|\S:\S+ not found|was deleted or has expired|Tag \S+ not found)|is not present with pull policy of Never'
    examples:
      - log: 'Failed to pull image "registry.example/app:v9": failed to resolve reference: registry.example/app:v9: not found'
      - {matches: false, log: 'Back-off pulling image "registry.example/app:v9": ImagePullBackOff'}

  - id: dockerfile-invalid
    title: The Dockerfile is wrong, or names a file that is not there
    class: code
    general: true
    advice: Build the image locally from a clean checkout, fix it, and push.
    match: {regex: '[Dd]ockerfile parse error|failed to read dockerfile: |COPY failed: (?:file not found|stat |no source files)|failed to (?:compute cache key|calculate checksum).*": not found|checking on sources under .*no such file or directory'}
    examples:
      - log: 'ERROR: failed to solve: failed to compute cache key: "/cmd/agent": not found'
      - {matches: false, log: 'ERROR: failed to solve: failed to compute cache key: failed to copy: unexpected EOF'}
