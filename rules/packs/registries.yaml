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
            - regex: &limited
                - '(?:^|[^"]|[=:] ?")toomanyrequests: '
                - 'TOOMANYREQUESTS: '
                - 'reached your (?:unauthenticated )?pull rate limit'
                - '/v2/\S+ 429 Too Many Requests'
                - 'too many requests to registry'
                - '429 Too Many Requests - Server message'
                - '(?:HTTP status|from registry|pulling from host \S+ failed with status code \S+ \S+):? 429'
            # A test of a cluster is failed by the pull that its pod's events report.
            - output: '(?:Failed to pull image|ErrImagePull|failed to pull and unpack image).*(?:toomanyrequests|429 Too Many Requests|pull rate limit)'
        - not:
            sequence:
              - regex: *limited
              - contains: Successfully pulled image
        # What pytest quotes may have come from a mock.
        - not:
            output:
              - '^E {3,}.*toomanyrequests'
              - '^>? +raise .*toomanyrequests'
    examples:
      - log: 'Error response from daemon: toomanyrequests: You have reached your pull rate limit.'
      - log: 'Error: GET https://registry.example/v2/app/manifests/1: TOOMANYREQUESTS: Rate exceeded'
      - log: 'ERROR: unexpected status code https://registry.example/v2/app/manifests/1: 429 Too Many Requests - Server message: slow down'
      - log: 'Error: reading manifest 1 in registry.example/app: too many requests to registry'
      - log: 'Error: reading blob sha256:ab12: received unexpected HTTP status: 429 Too Many Requests'
      - log: 'Failed to pull image "registry.example/app": rpc error: code = Unknown desc = toomanyrequests: Rate exceeded'
      - {matches: false, log: &no-tag 'Error response from daemon: manifest for registry.example/app:v9 not found: manifest unknown'}
      - matches: false
        log: |
          Failed to pull image "registry.example/app": toomanyrequests: slow down
          Normal Pulled: Successfully pulled image "registry.example/app" in 2s
      - {matches: false, log: '>       raise RegistryError("toomanyrequests: slow down")'}
      - {matches: false, log: 'E       cart.RegistryError: toomanyrequests: slow down'}
      - matches: false
        log: |
          Failed to pull image "registry.example/app": TOOMANYREQUESTS: You have reached your pull rate limit.
          Successfully pulled image "registry.example/app" in 2s
      - matches: false
        log: |
          Failed to pull image "registry.example/app": https://registry.example/v2/app/manifests/1: 429 Too Many Requests - Server message: slow down
          Successfully pulled image "registry.example/app" in 2s
      - matches: false
        log: |
          Failed to pull image "registry.example/app": too many requests to registry
          Successfully pulled image "registry.example/app" in 2s
      - matches: false
        log: |
          Failed to pull image "registry.example/app": received unexpected HTTP status: 429 Too Many Requests
          Successfully pulled image "registry.example/app" in 2s
      - {matches: false, log: '>       raise RegistryError("pull failed: toomanyrequests: slow down")'}
      - log: |2
           ✗ Ensuring node image (kindest/node:v1.33.1) 🖼
          ERROR: failed to create cluster: failed to pull image "kindest/node:v1.33.1": command "docker pull kindest/node:v1.33.1" failed with error: exit status 1
          Command Output: Error response from daemon: toomanyrequests: You have reached your unauthenticated pull rate limit.

  - id: registry-unavailable
    title: A container registry did not answer properly
    class: infra
    general: true
    advice: The registry or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - regex:
                - 'received unexpected HTTP status:? 5\d\d'
                - 'invalid status code from registry:? 5\d\d'
                - '[Ii]nvalid status code returned when fetching blob:? 5\d\d'
                - 'error pulling image configuration: .*status:? 5\d\d'
                # It takes no account, so this is its front end turning a busy address away.
                - 'request to https://mcr\.microsoft\.com/v2/\S+ 403 Forbidden'
            - regex:
                - 'Error response from daemon: (?:Get|Head) .*'
                - '[Ff]ailed to pull (?:and unpack )?image.*'
                - 'failed to resolve source metadata.*'
                - 'failed to resolve reference.*'
                - 'failed to fetch (?:oauth|anonymous) token.*'
                - 'failed to do request.*'
                - 'failed to authorize.*'
                - 'failed to push.*'
                - 'failed to copy.*'
                - '[Ee]rror pulling image.*'
                - 'pinging (?:container|docker) registry.*'
                - 'initializing source docker:.*'
                - '(?:reading|writing|copying|fetching) (?:blob|manifest).*'
                - 'failed to solve: .*https://.*'
                - 'unable to read image.*'
                - 'unable to (?:push|upload|retrieve source image).*'
                - 'https://\S+/v2/\S*(?:manifests|blobs|token)\b.*'
                - 'https://\S+/v2/\\?".*'
              followed_by:
                - '\b50[0234] (?:Internal|Bad|Service|Gateway)'
                - 'status(?: code)?:? 50[0234]'
                - 'i/o timeout'
                - 'TLS handshake timeout'
                - 'connection reset by peer'
                - 'connection timed out'
                - 'unexpected EOF'
                - '": EOF'
                - 'Client\.Timeout exceeded'
                - 'timeout awaiting response headers'
                - 'request canceled while waiting'
                - '": context deadline exceeded'
                - 'stream error: '
                - 'server misbehaving'
                - '[Tt]emporary failure in name'
                - 'use of closed network connection'
                - 'read/write on closed pipe'
                - ':443: connect: (?:connection refused|network is unreachable)'
            - regex:
                - 'failed to solve: .*unexpected status.*: 50[0234] '
                - 'failed to solve: .*cannot reuse body, request must be retried'
                - 'failed to (?:solve:|push) .*failed to parse error response 5\d\d'
                - 'unexpected status from \w+ request to \S+ (?:429|5\d\d)\b'
                - 'error parsing HTTP (?:408|5\d\d) response body'
                - '(?:[Ee]rror writing blob|Tried to push BLOB|[Ff]ailed to (?:push|commit blob)).*(?:blob upload (?:unknown|invalid)|unknown blob)'
                - '^(?:unknown blob|blob upload unknown)$'
                - '(?:Pull|Push) image still failed due to error: .*(?:unexpected EOF|i/o timeout|connection reset by peer|\b50[0234] [A-Z])'
                - 'image still failed due to error: .*unable to validate token: Timeout'
            # Worded like an assertion, which regex would pass over.
            - output: 'short read: expected \d+ bytes but got \d+: unexpected EOF'
        - not: {output: 'https?://(?:localhost|127\.0\.0\.1|kind-registry)(?::\d+)?/v2/'}
    examples:
      - log: 'Error response from daemon: Get "https://registry.example/v2/": net/http: TLS handshake timeout'
      - log: 'Error: reading blob sha256:ab12: received unexpected HTTP status: 502 Bad Gateway'
      - log: 'ERROR: failed to solve: short read: expected 4096 bytes but got 0: unexpected EOF'
      - log: 'ERROR: unexpected status from HEAD request to https://registry.example/v2/app/manifests/1: 520'
      - log: 'Error: fetching blob: invalid status code from registry 503 (Service Unavailable)'
      - log: 'Error: reading blob sha256:ab12: Invalid status code returned when fetching blob 502'
      - log: 'error pulling image configuration: download failed after attempts=6: received unexpected HTTP status: 500 Internal Server Error'
      - log: 'Failed to pull image "registry.example/app:1": failed to resolve reference "registry.example/app:1": failed to do request: dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'ERROR: failed to solve: failed to resolve source metadata for registry.example/app:1: read: connection reset by peer'
      - log: 'ERROR: failed to authorize: failed to fetch oauth token: Post "https://auth.example/token": EOF'
      - log: 'ERROR: failed to push registry.example/app:1: write tcp 10.0.0.4:41000->192.0.2.7:443: use of closed network connection'
      - log: 'ERROR: failed to copy: io: read/write on closed pipe'
      - log: 'ERROR: failed to copy: stream error: stream ID 7; INTERNAL_ERROR; received from peer'
      - log: 'error pulling image configuration: read tcp 10.0.0.4:41000->192.0.2.7:443: read: connection timed out'
      - log: 'Error: initializing source docker://registry.example/app:1: pinging container registry registry.example: lookup registry.example: Temporary failure in name resolution'
      - log: 'ERROR: failed to solve: Head "https://registry.example/v2/app/manifests/1": net/http: timeout awaiting response headers'
      - log: 'error: unable to read image registry.example/app:1: Get "https://registry.example/v2/": context deadline exceeded'
      - log: 'error: unable to push manifest to registry.example/app:1: dial tcp 192.0.2.7:443: connect: connection refused'
      - log: 'Error response from daemon: Get "https://registry.example/v2/": net/http: request canceled while waiting for connection (Client.Timeout exceeded while awaiting headers)'
      - log: 'Error response from daemon: Get "https://registry.example/v2/": dial tcp: lookup registry.example on 127.0.0.53:53: server misbehaving'
      - log: 'Error: writing blob: uploading layer chunked: unexpected EOF'
      - log: 'ERROR: failed to solve: registry.example/app:1: unexpected status code https://registry.example/v2/app/manifests/1: 503 Service Unavailable'
      - log: 'ERROR: failed to solve: failed to push registry.example/app:1: cannot reuse body, request must be retried'
      - log: "ERROR: failed to solve: error writing layer blob: failed to parse error response 502: invalid character '<' looking for beginning of value"
      - log: "error parsing HTTP 408 response body: invalid character '<' looking for beginning of value"
      - log: 'ERROR: failed to push registry.example/app:1: unknown: blob upload unknown to registry'
      - log: 'unknown blob'
      - log: 'error: build error: Push image still failed due to error: writing blob: unexpected EOF'
      - {matches: false, log: 'Error response from daemon: Get "http://localhost:5000/v2/": EOF'}
      - {matches: false, log: *no-tag}
      - log: 'error: build error: Pull image still failed due to error: unauthorized: unable to validate token: Timeout'
      - {matches: false, log: 'docker: filesystem layer verification failed for digest sha256:0a1b2c'}
      - log: 'unexpected status from HEAD request to https://mcr.microsoft.com/v2/dotnet/sdk/manifests/9.0: 403 Forbidden'
      - {matches: false, log: 'unexpected status from HEAD request to https://registry.example/v2/shop/cart/manifests/9.0: 403 Forbidden'}

  - id: registry-image-missing
    title: An image that the job names does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its name or tag. If the change did not touch it, ask the image's owners.
    match:
      any:
        - regex:
            - 'Failed to pull image.*'
            - 'failed to solve: .*(?:resolve source metadata|load cache key).*'
            - 'docker: Error response from daemon.*'
            - 'creating build container.*'
          followed_by:
            - 'manifest unknown'
            - '\S:\S+ not found'
            - 'was deleted or has expired'
            - 'Tag \S+ not found'
        - regex: 'is not present with pull policy of Never'
    examples:
      - log: 'Failed to pull image "registry.example/app:v9": failed to resolve reference: registry.example/app:v9: not found'
      - log: 'ERROR: failed to solve: registry.example/app:v9: failed to resolve source metadata for registry.example/app:v9: registry.example/app:v9: not found'
      - log: 'docker: Error response from daemon: manifest for registry.example/app:v9 not found: manifest unknown'
      - log: 'Error: creating build container: reading manifest v9 in registry.example/app: unknown: Tag v9 was deleted or has expired.'
      - log: 'Failed to pull image "registry.example/app:v9": Tag v9 not found in repository registry.example/app'
      - log: 'Container image "app:dev" is not present with pull policy of Never'
      - {matches: false, log: 'Back-off pulling image "registry.example/app:v9": ImagePullBackOff'}
      - matches: false
        log: |
          + docker pull shop/app:cache
          Error response from daemon: manifest for shop/app:cache not found: manifest unknown
          + true

  - id: dockerfile-invalid
    title: The Dockerfile is wrong, or names a file that is not there
    class: code
    general: true
    advice: Build the image locally from a clean checkout, fix it, and push.
    match:
      regex:
        - '[Dd]ockerfile parse error'
        - 'failed to read dockerfile: (?:open|lstat|read|error from sender|resolve|failed to create)\b'
        - 'COPY failed: (?:file not found|stat |no source files)'
        - 'failed to (?:compute cache key|calculate checksum).*": not found'
        - 'checking on sources under .*no such file or directory'
    examples:
      - log: 'ERROR: failed to solve: failed to compute cache key: "/cmd/agent": not found'
      - log: 'ERROR: failed to solve: dockerfile parse error on line 4: unknown instruction: COYP'
      - log: 'ERROR: failed to solve: failed to read dockerfile: open Dockerfile: no such file or directory'
      - log: 'COPY failed: file not found in build context or excluded by .dockerignore: stat cmd/agent: file does not exist'
      - log: 'Error: building at STEP "COPY cmd/agent /": checking on sources under "/src": copier: stat: "/cmd/agent": no such file or directory'
      - {matches: false, log: 'ERROR: failed to solve: failed to compute cache key: failed to copy: unexpected EOF'}
      - {matches: false, log: 'ERROR: failed to solve: failed to read dockerfile: failed to fetch remote https://git.example/shop/cart.git: exit status 128'}
