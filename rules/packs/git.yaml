# git, in a checkout step or anywhere else. The examples are composed.
version: 1
rules:
  - id: git-conflict
    title: The change conflicts with its base branch
    class: code
    general: true
    tags: [conflict]
    advice: Rebase, resolve the conflict, and push.
    match:
      regex:
        - 'CONFLICT \((?:content|add/add|modify/delete|rename/\w+|file location|file/directory|directory/file|submodule)\): '
        - 'Automatic merge failed; fix conflicts'
    examples:
      - log: 'CONFLICT (content): Merge conflict in go.mod'
      - log: 'Automatic merge failed; fix conflicts and then commit the result.'
      - {matches: false, log: Merge made by the 'ort' strategy.}

  - id: git-unreachable
    title: git could not reach its server
    class: infra
    general: true
    advice: The server or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - sequence:
                - regex: '_exchange_identification: .*Connection (?:reset|closed)'
                - contains: Could not read from remote repository
              within: 4
            # What git's protocol makes of a transfer that broke off.
            - sequence:
                - regex: 'RPC failed; (?:curl (?:18|56|92)|HTTP 5\d\d)'
                - regex: 'fatal: (?:expected .(?:packfile|acknowledgments)|error reading section header)'
              within: 2
            - regex: 'unable to access \S+ .*'
              followed_by:
                - 'Failed to connect to'
                - 'Couldn.t connect to server'
                - '[Cc]onnection (?:timed out|reset|was reset)'
                - 'Operation (?:timed out|too slow)'
                - 'returned error: (?:429|5\d\d)'
                - 'Empty reply from server'
                - '(?:Recv|Send) failure'
                - 'GnuTLS recv error'
                - 'gnutls_handshake\(\) failed'
                - 'SSL_(?:read|connect)'
                - 'SSL connection timeout'
                - 'HTTP/2 stream'
                - 'Resolving timed out'
            - regex:
                - 'RPC failed; (?:curl (?:16|18|28|35|52|55|56|92)|HTTP (?:408|429|5\d\d)|result=(?:18|52|56))'
                - 'fatal: early EOF'
                - 'fetch-pack: unexpected disconnect'
                - 'bytes of body are still expected'
                - 'fatal: expected flush after ref listing'
                - 'remote: fatal error in commit_refs'
                - 'remote: Internal Server Error'
                - '^(?:remote: )?GitLab is currently unable to handle this request due to load'
                - 'fatal: remote error: (?:Internal Server Error|GitLab is currently unable)'
                - 'ssh: connect to host git\S+ port 22: (?:Connection|Operation) timed out'
        - not:
            output:
              - 'unable to access .https?://(?:localhost|127\.0\.0\.1)'
              - 'RPC failed; HTTP 4(?:0[^8]|13)'
              - 'exceeds GitHub.s file size limit'
              - 'pack exceeds maximum allowed size'
              - 'No space left on device'
              - 'Out of memory'
              - 'not our ref'
              - 'Permission denied \(publickey'
    examples:
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Failed to connect to git.example port 443: Connection timed out"
      - log: 'error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly'
      - log: |
          kex_exchange_identification: read: Connection reset by peer
          fatal: Could not read from remote repository.
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Couldn't connect to server"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Operation timed out after 300000 milliseconds with 0 out of 0 bytes received"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': The requested URL returned error: 502"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Empty reply from server"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Recv failure: Connection reset by peer"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': GnuTLS recv error (-110): The TLS connection was non-properly terminated."
      - log: "fatal: unable to access 'https://git.example/shop/cart/': gnutls_handshake() failed: Error in the pull function."
      - log: "fatal: unable to access 'https://git.example/shop/cart/': OpenSSL SSL_connect: SSL_ERROR_SYSCALL in connection to git.example:443"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': SSL connection timeout"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': HTTP/2 stream 1 was not closed cleanly before end of the underlying stream"
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Resolving timed out after 300000 milliseconds"
      - log: |
          fetch-pack: unexpected disconnect while reading sideband packet
          fatal: early EOF
      - log: 'error: 4096 bytes of body are still expected'
      - log: 'fatal: expected flush after ref listing'
      - log: 'remote: fatal error in commit_refs'
      - log: 'remote: Internal Server Error'
      - log: 'fatal: remote error: GitLab is currently unable to handle this request due to load.'
      - log: 'ssh: connect to host git.example port 22: Connection timed out'
      - {matches: false, log: "fatal: unable to access 'https://git.example/shop/cart/': The requested URL returned error: 403"}
      - matches: false
        log: |
          remote: error: File a.bin is 150.00 MB; this exceeds GitHub's file size limit
          fetch-pack: unexpected disconnect while reading sideband packet
      - {matches: false, log: "fatal: unable to access 'http://localhost:3000/shop/cart/': Failed to connect to localhost port 3000: Connection refused"}
      - matches: false
        log: |
          error: RPC failed; HTTP 403 curl 22 The requested URL returned error: 403
          fatal: expected flush after ref listing
      - matches: false
        log: |
          remote: fatal: pack exceeds maximum allowed size
          error: RPC failed; curl 55 Send failure: Broken pipe
      - matches: false
        log: |
          fatal: write error: No space left on device
          fetch-pack: unexpected disconnect while reading sideband packet
      - matches: false
        log: |
          fatal: Out of memory, malloc failed (tried to allocate 524288000 bytes)
          fatal: early EOF
      - matches: false
        log: |
          fatal: git upload-pack: not our ref 1a2b3c4d
          fetch-pack: unexpected disconnect while reading sideband packet
      - matches: false
        log: |
          git@git.example: Permission denied (publickey).
          fatal: early EOF
      - log: |
          error: RPC failed; HTTP 502 curl 22 The requested URL returned error: 502
          fatal: expected 'packfile'
      - log: 'remote: GitLab is currently unable to handle this request due to load.'
      - {matches: false, log: 'docs/errors.md: GitLab is currently unable to handle this request due to load'}
