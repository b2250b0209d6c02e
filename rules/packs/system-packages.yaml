# apt, dnf, apk and other systems' package managers. The examples are composed.
version: 1
rules:
  - id: apt-mirror
    title: An apt mirror was unreachable or in mid-update
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - all:
            - regex: 'Hash Sum mismatch|Mirror sync in progress'
            - contains: 'E: Some index files failed to download'
          within: 20
        - regex: 'E: Failed to fetch .*(?:Hash Sum mismatch|File has unexpected size|Connection (?:failed|timed out|reset)|connection timed out|Could not connect to|Unable to connect to|Cannot initiate the connection|Temporary failure|Error reading from server|Undetermined Error|Could not handshake: (?:Error in the pull|The TLS connection was non-properly)|Could not wait for server fd|\s(?:429|5\d\d)\s+[A-Z])|Error: retrieving gpg key timed out|Clearsigned file isn.t valid, got .NOSPLIT|gpg: keyserver receive failed: (?:Connection timed out|Server indicated a failure|End of file)'
        - sequence: [{regex: '^\s+(?:Could not connect to|Unable to connect to|Connection failed|50[0234] +[A-Z])'}, {contains: 'E: Unable to fetch some archives'}]
          within: 10
        # With no index, every package is missing.
        - sequence:
            - regex: 'W: Failed to fetch .*(?:Temporary failure|Could not connect to|Unable to connect to|Connection (?:failed|timed out)|Cannot initiate the connection|\s50[0234]\s+[A-Z])'
            - regex: 'E: (?:Unable to locate package|Package \S+ has no installation candidate)'
          within: 20
    examples:
      - log: 'E: Failed to fetch http://mirror.example/dists/stable/Packages.gz  Hash Sum mismatch'
      - {matches: false, log: 'E: Failed to fetch http://mirror.example/pool/libfoo_1.2_amd64.deb  404  Not Found'}
      - log: |
          Err:1 http://mirror.example stable/main jq
            Could not connect to mirror.example:80 (192.0.2.1), connection timed out
          E: Unable to fetch some archives
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  Temporary failure resolving 'mirror.example'
          W: Some index files failed to download. They have been ignored, or old ones used instead.
          Reading package lists...
          Building dependency tree...
          Reading state information...
          E: Unable to locate package jq
      - matches: false
        log: |
          W: Failed to fetch http://mirror.example/InRelease  404  Not Found
          E: Unable to locate package jq

  - id: apt-locked
    title: Another process held apt's lock
    class: infra
    general: true
    advice: The machine was still updating itself. Run the job again, or set DPkg::Lock::Timeout.
    match: {regex: 'E: Could not get lock /var/'}
    examples:
      - log: 'E: Could not get lock /var/lib/dpkg/lock-frontend. It is held by process 812 (unattended-upgr)'
      - {matches: false, log: 'E: Could not open lock file /var/lib/dpkg/lock-frontend - open (13: Permission denied)'}

  - id: dnf-mirror
    title: A dnf or yum mirror was unreachable
    class: infra
    general: true
    advice: Run the job again.
    match:
      all:
        - regex: 'Failed to download (?:metadata for repo|packages)|Error downloading packages|No more mirrors to try|Cannot retrieve (?:metalink|repository metadata)|Failed to synchronize cache for repo'
        - regex: '(?:Curl error \(|curl#)(?:7|16|18|28|35|52|55|56|92)\b|Status code: (?:429|5\d\d) for|HTTPS? Error 5\d\d|\[Errno 12\] Timeout|checksum doesn.t match'
      within: 12
    examples:
      - log: |
          - Status code: 503 for https://mirror.example/baseos/repodata/repomd.xml
          Error: Failed to download metadata for repo 'baseos'
      - matches: false
        log: |
          - Status code: 404 for https://mirror.example/baseos/repodata/repomd.xml
          Error: Failed to download metadata for repo 'baseos'

  - id: system-package-server
    title: A package server was unreachable
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex: 'ERROR: .*(?:temporary error \(try again later\)|network error \(check Internet connection)|error: failed retrieving file .*(?:Operation too slow|timed out|returned error: 5\d\d)|The remote server returned an error: \((?:429|50[0234])\)|error NU1301: .*(?:timed out|success: 5\d\d)|Failed to fetch results from V2 feed .*(?:success: (?:429|5\d\d)|timed out)|CDN: trunk .*Response: (?:Timeout|429|5\d\d|Failure when|SSL connect|Couldn.t connect)|unable to contact snap store|cannot (?:install|refresh) .*too many requests|curl error (?:7|28|35|56) while downloading|Gem::RemoteFetcher::\w+Error.*(?:timed out|ECONNRESET|bad response .* 5\d\d)|Net::(?:Open|Read)Timeout.*\.gem|The \S+ file could not be downloaded.*(?: 50[0234]|timed out)'
        - sequence: [{regex: 'WARNING: .*(?:temporary error \(try again later\)|network error \(check Internet)'}, {regex: 'ERROR: (?:unable to select packages|unsatisfiable constraints)'}]
          within: 6
    examples:
      - log: 'ERROR: https://mirror.example/v3.20/main: temporary error (try again later)'
      - {matches: false, log: 'ERROR: unable to select packages: libfoo (no such package)'}
      - {matches: false, log: 'WARNING: Ignoring https://mirror.example/edge: temporary error (try again later)'}

  - id: system-package-missing
    title: A system package that the job names does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its name or version. If the change did not touch it, the job's base image has moved on.
    match:
      all:
        - regex: 'E: (?:Unable to locate package|Package \S+ has no installation candidate|Version \S+ for \S+ was not found)|Error: Unable to find a match: '
        # With no index, every package is missing.
        - not: {output: 'Failed to fetch|Failed to download metadata|Temporary failure resolving'}
    examples:
      - log: 'E: Unable to locate package libcart-devel'
      - matches: false
        log: |
          W: Failed to fetch http://mirror.example/InRelease
          E: Unable to locate package jq
