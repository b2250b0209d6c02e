# git, in a checkout step or anywhere else. The examples are composed.
version: 1
rules:
  - id: git-conflict
    title: The change conflicts with its base branch
    class: code
    general: true
    tags: [conflict]
    advice: Rebase, resolve the conflict, and push.
    match: {regex: 'CONFLICT \((?:content|add/add|modify/delete|rename/\w+|file location|file/directory|directory/file|submodule)\): |Automatic merge failed; fix conflicts'}
    examples:
      - log: 'CONFLICT (content): Merge conflict in go.mod'
      - {matches: false, log: Merge made by the 'ort' strategy.}

  - id: git-unreachable
    title: git could not reach its server
    class: infra
    general: true
    advice: The server or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - sequence: [{regex: '_exchange_identification: .*Connection (?:reset|closed)'}, {contains: Could not read from remote repository}]
              within: 4
            - regex: 'unable to access \S+ .*(?:Failed to connect to|Couldn.t connect to server|[Cc]onnection (?:timed out|reset|was reset)|Operation (?:timed out|too slow)|returned error: (?:429|5\d\d)|Empty reply from server|(?:Recv|Send) failure|GnuTLS recv error|gnutls_handshake\(\) failed|SSL_(?:read|connect)|SSL connection timeout|HTTP/2 stream|Resolving timed out)|RPC failed; (?:curl (?:18|28|35|52|55|56|92)|HTTP (?:429|5\d\d)|result=(?:18|52|56))|fatal: early EOF|fetch-pack: unexpected disconnect|bytes of body are still expected|fatal: expected flush after ref listing|remote: fatal error in commit_refs|remote: Internal Server Error|fatal: remote error: (?:Internal Server Error|GitLab is currently unable)|ssh: connect to host git\S+ port 22: (?:Connection|Operation) timed out'
        - not: {output: 'unable to access .https?://(?:localhost|127\.0\.0\.1)|RPC failed; HTTP 4(?:0\d|13)|exceeds GitHub.s file size limit|pack exceeds maximum allowed size|No space left on device|Out of memory|not our ref|Permission denied \(publickey'}
    examples:
      - log: "fatal: unable to access 'https://git.example/shop/cart/': Failed to connect to git.example port 443: Connection timed out"
      - log: 'error: RPC failed; curl 92 HTTP/2 stream 5 was not closed cleanly'
      - {matches: false, log: "fatal: unable to access 'https://git.example/shop/cart/': The requested URL returned error: 403"}
      - matches: false
        log: |
          remote: error: File a.bin is 150.00 MB; this exceeds GitHub's file size limit
          fetch-pack: unexpected disconnect while reading sideband packet
