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
            - regex:
                - 'Hash Sum mismatch'
                - 'Mirror sync in progress'
            - contains: 'E: Some index files failed to download'
          within: 20
        - regex: 'E: Failed to fetch .*'
          followed_by:
            - 'Hash Sum mismatch'
            - 'File has unexpected size'
            - 'Connection (?:failed|timed out|reset)'
            - 'connection timed out'
            - 'Could not connect to'
            - 'Unable to connect to'
            - 'Cannot initiate the connection'
            - 'Temporary failure'
            - 'Error reading from server'
            - 'Undetermined Error'
            - 'Could not handshake: (?:Error in the pull|The TLS connection was non-properly)'
            - 'Could not wait for server fd'
            - '\s(?:429|5\d\d)\s+[A-Z]'
        - regex:
            - 'Error: retrieving gpg key timed out'
            - 'Clearsigned file isn.t valid, got .NOSPLIT'
            - 'gpg: keyserver receive failed: (?:Connection timed out|Server indicated a failure|End of file|Cannot assign requested address)'
            - 'File has unexpected size .*Mirror sync in progress'
            - 'E: Failed to fetch https://packages\.microsoft\.com/\S+ +403 '
        - sequence:
            - regex: '^\s+(?:Could not connect to|Unable to connect to|Connection failed|50[0234] +[A-Z])'
            - contains: 'E: Unable to fetch some archives'
          within: 10
        # With no index, every package is missing.
        - sequence:
            - regex: 'W: Failed to fetch .*'
              followed_by:
                - 'Temporary failure'
                - 'Could not connect to'
                - 'Unable to connect to'
                - 'Connection (?:failed|timed out)'
                - 'Cannot initiate the connection'
                - '\s50[0234]\s+[A-Z]'
            - regex: 'E: (?:Unable to locate package|Package \S+ has no installation candidate)'
          within: 20
    examples:
      - log: 'E: Failed to fetch http://mirror.example/dists/stable/Packages.gz  Hash Sum mismatch'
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
      - log: |2
            Hash Sum mismatch
          E: Some index files failed to download. They have been ignored, or old ones used instead.
      - log: |
          E: Failed to fetch http://mirror.example/Packages.gz  File has unexpected size (4096 != 8192). Mirror sync in progress?
          E: Some index files failed to download. They have been ignored, or old ones used instead.
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Connection failed [IP: 192.0.2.1 80]'
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Could not connect to mirror.example:80 (192.0.2.1), connection timed out'
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Unable to connect to mirror.example:http:'
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Cannot initiate the connection to mirror.example:80 (2001:db8::1).'
      - log: "E: Failed to fetch http://mirror.example/pool/jq.deb  Temporary failure resolving 'mirror.example'"
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Error reading from server. Remote end closed connection [IP: 192.0.2.1 80]'
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  Undetermined Error [IP: 192.0.2.1 80]'
      - log: 'E: Failed to fetch https://mirror.example/pool/jq.deb  Could not handshake: Error in the pull function. [IP: 192.0.2.1 443]'
      - log: 'E: Failed to fetch https://mirror.example/pool/jq.deb  Could not wait for server fd - select (11: Resource temporarily unavailable)'
      - log: 'E: Failed to fetch http://mirror.example/pool/jq.deb  503  Service Unavailable [IP: 192.0.2.1 80]'
      - log: 'Error: retrieving gpg key timed out.'
      - log: "E: Failed to fetch http://mirror.example/InRelease  Clearsigned file isn't valid, got 'NOSPLIT' (does the network require authentication?)"
      - log: 'gpg: keyserver receive failed: Server indicated a failure'
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  Could not connect to mirror.example:80 (192.0.2.1), connection timed out
          E: Unable to locate package jq
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  Unable to connect to mirror.example:http:
          E: Package 'jq' has no installation candidate
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  Connection failed [IP: 192.0.2.1 80]
          E: Unable to locate package jq
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  Cannot initiate the connection to mirror.example:80 (2001:db8::1).
          E: Unable to locate package jq
      - log: |
          W: Failed to fetch http://mirror.example/InRelease  503  Service Unavailable [IP: 192.0.2.1 80]
          E: Unable to locate package jq
      - {matches: false, log: 'E: Failed to fetch http://mirror.example/pool/libfoo_1.2_amd64.deb  404  Not Found'}
      - matches: false
        log: |
          W: Failed to fetch http://mirror.example/InRelease  404  Not Found
          E: Unable to locate package jq
      - log: 'E: Failed to fetch https://packages.microsoft.com/ubuntu/22.04/prod/dists/jammy/InRelease  403  Forbidden'
      - log: 'File has unexpected size (2156007 != 2156089). Mirror sync in progress? [IP: 192.0.2.7 80]'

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
        - regex:
            - 'Failed to download (?:metadata for repo|packages)'
            - 'Error downloading packages'
            - 'No more mirrors to try'
            - 'Cannot retrieve (?:metalink|repository metadata)'
            - 'Failed to synchronize cache for repo'
        - regex:
            - '(?:Curl error \(|curl#)(?:7|16|18|28|35|52|55|56|92)\b'
            - 'Status code: (?:429|5\d\d) for'
            - 'HTTPS? Error 5\d\d'
            - '\[Errno 12\] Timeout'
            - 'checksum doesn.t match'
            - 'repodata/\S+ +- Cannot download, all mirrors were already tried'
      within: 12
    examples:
      - log: |
          - Status code: 503 for https://mirror.example/baseos/repodata/repomd.xml
          Error: Failed to download metadata for repo 'baseos'
      - log: |
          Error: Error downloading packages:
            Curl error (28): Timeout was reached for https://mirror.example/baseos/Packages/jq.rpm
      - log: |
          https://mirror.example/os/Packages/jq.rpm: [Errno 14] HTTPS Error 503 - Service Unavailable
            jq-1.6-2.el7.x86_64: [Errno 256] No more mirrors to try.
      - log: |
          https://mirror.example/metalink: [Errno 12] Timeout on https://mirror.example/metalink
          Cannot retrieve metalink for repository: epel/x86_64. Please verify its path and try again
      - log: |2
            - Downloading successful, but checksum doesn't match. Calculated: 1a2b(sha256)  Expected: 3c4d(sha256)
          Error: Failed to synchronize cache for repo 'baseos'
      - matches: false
        log: |
          - Status code: 404 for https://mirror.example/baseos/repodata/repomd.xml
          Error: Failed to download metadata for repo 'baseos'
      - log: |
          Error: Failed to download metadata for repo 'baseos': Yum repo downloading error:
            repodata/4c3f-primary.xml.gz - Cannot download, all mirrors were already tried without success

  - id: system-package-server
    title: A package server was unreachable
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex:
            - 'ERROR: .*temporary error \(try again later\)'
            - 'ERROR: .*network error \(check Internet connection'
            - 'error: failed retrieving file .*(?:Operation too slow|timed out|returned error: 5\d\d)'
            - 'The remote server returned an error: \((?:429|50[0234])\)'
            - 'error NU1301: .*(?:timed out|success: 5\d\d)'
            - 'Failed to fetch results from V2 feed .*(?:success: (?:408|429|499|5\d\d)|timed out)'
            - 'CDN: \S+ .*Response: (?:Timeout|429|5\d\d|Failure when|SSL connect|Couldn.t connect)'
            - '(?:unable to contact snap store|cannot get nonce from store: )'
            - 'cannot (?:install|refresh) .*too many requests'
            - 'error: snap \S+ has "auto-refresh" change in progress'
            - 'curl error (?:7|28|35|56) while downloading'
            - 'Gem::RemoteFetcher::\w+Error.*(?:timed out|ECONNRESET|bad response .* 5\d\d)'
            - 'Net::(?:Open|Read)Timeout.*\.gem'
            - 'The \S+ file could not be downloaded.*(?: 50[0234]|timed out)'
            - 'Failed to fetch results from V2 feed .*is not valid XML'
            - 'All attempts to connect to pypi\.org failed'
            - 'Failed to fetch \S+(?: \S+){0,2} from Google Fonts'
            - 'Could not reach host (?:\w+\.)?rubygems\.org'
            - 'Could not connect to the feed specified at .https://(?:\w+\.)?chocolatey\.org'
            - 'Got (?:socket|TLS) error trying to find package \S+ at https://pub\.'
            - 'error: .*(?:ConnectionRefused|ConnectionClosed|Timeout) downloading (?:package manifest|tarball)'
            - 'vendor/composer/tmp-\w+\.zip. is (?:not a zip archive|a corrupted zip)'
            - 'error occurred while preparing SDK package .*(?:ZipFile|Zip content|ZIP|timed out|Connection reset)'
        - sequence:
            - regex: 'Failed to fetch results from V2 feed .*(?:success: (?:408|429|499|5\d\d)|timed out)'
            - regex: '^Unable to find package \S+ Existing packages must be restored'
          within: 3
        - sequence:
            - contains: error occurred while preparing SDK package
            - regex: '^\s+Error (?:on ZipFile|reading Zip content)'
          within: 1
        - sequence:
            - regex: '(?:WARNING|ERROR): .*(?:temporary error \(try again later\)|network error \(check Internet)'
            - regex: 'ERROR: (?:unable to select packages|unsatisfiable constraints)'
          within: 6
    examples:
      - log: 'ERROR: https://mirror.example/v3.20/main: temporary error (try again later)'
      - log: 'ERROR: https://mirror.example/v3.20/main: network error (check Internet connection and firewall)'
      - log: "error: failed retrieving file 'core.db' from mirror.example : Operation too slow. Less than 1 bytes/sec transferred the last 10 seconds"
      - log: 'ERROR: The remote server returned an error: (503) Server Unavailable.'
      - log: 'Cart.csproj : error NU1301: Response status code does not indicate success: 503 (Service Unavailable).'
      - log: "Failed to fetch results from V2 feed at 'https://packages.example/api/v2/Packages' with following message : Response status code does not indicate success: 503 (Service Unavailable)."
      - log: "[!] CDN: trunk URL couldn't be downloaded: https://packages.example/all_pods.txt Response: Timeout was reached"
      - log: 'error: unable to contact snap store'
      - log: 'error: cannot install "jq": too many requests'
      - log: 'curl error 28 while downloading https://packages.example/packages.json: Connection timed out after 10000 milliseconds'
      - log: 'Gem::RemoteFetcher::FetchError: bad response Service Unavailable 503 (https://packages.example/gems/left-1.0.0.gem)'
      - log: 'Gem::RemoteFetcher::UnknownHostError: Net::OpenTimeout: execution expired (https://packages.example/gems/left-1.0.0.gem)'
      - log: 'The "https://packages.example/packages.json" file could not be downloaded (HTTP/2 502 )'
      - log: |
          WARNING: Ignoring https://mirror.example/v3.20/main: temporary error (try again later)
          ERROR: unable to select packages:
      - {matches: false, log: 'ERROR: unable to select packages: libfoo (no such package)'}
      - {matches: false, log: 'WARNING: Ignoring https://mirror.example/edge: temporary error (try again later)'}
      - log: '''/src/vendor/composer/tmp-69653789.zip'' is not a zip archive.'
      - log: |
          Warning: An error occurred while preparing SDK package Android Emulator: Error on ZipFile unknown archive.
          Error: The process '/opt/sdk/bin/sdkmanager' failed with exit code 1
      - log: 'Failed to fetch results from V2 feed at ''https://packages.example/api/v2'' : The content at ''https://packages.example/api/v2'' is not valid XML.'
      - log: 'All attempts to connect to pypi.org failed.'
      - log: 'error: ConnectionRefused downloading package manifest cart'
      - log: 'Got socket error trying to find package cart at https://pub.dev.'
      - log: 'NextFontError: Failed to fetch `Roboto` from Google Fonts.'
      - log: 'Could not reach host index.rubygems.org. Check your network connection and try again.'
      - log: 'Could not connect to the feed specified at ''https://community.chocolatey.org/api/v2/''.'
      - {matches: false, log: 'Error: could not connect to registry.terraform.io: Failed to request discovery document: x509: certificate signed by unknown authority'}
      - log: |
          Warning: An error occurred while preparing SDK package Android Emulator:
            Error reading Zip content from a SeekableByteChannel.
          Error: The process sdkmanager failed with exit code 1
      - log: 'error: snap "lxd" has "auto-refresh" change in progress'
      - log: |
          Failed to fetch results from V2 feed at 'https://packages.example/api/v2' : Response status code does not indicate success: 504 (Gateway Timeout).
          Unable to find package 'left'. Existing packages must be restored before performing an install or update.

  - id: system-package-missing
    title: A system package that the job names does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its name or version. If the change did not touch it, the job's base image has moved on.
    match:
      all:
        - regex:
            - 'E: Unable to locate package'
            - 'E: Package \S+ has no installation candidate'
            - 'E: Version \S+ for \S+ was not found'
            - 'Error: Unable to find a match: '
            - '^(?:#\d+ [\d.]+)?\s+(?:breaks: world\[|conflicts: \S+-\d|\S+ \((?:no such package|missing)\):)'
        # With no index, every package is missing.
        - not:
            output:
              - 'Failed to fetch'
              - 'Failed to download metadata'
              - 'WARNING: .*(?:temporary error|network error|DNS lookup error|Permission denied|TLS: |IO ERROR|remote server returned error)'
              - 'ERROR: https?://\S+: '
              - 'Temporary failure resolving'
    examples:
      - log: 'E: Unable to locate package libcart-devel'
      - log: "E: Package 'python' has no installation candidate"
      - log: "E: Version '9.9' for 'jq' was not found"
      - log: 'Error: Unable to find a match: libcart-dev'
      - matches: false
        log: |
          W: Failed to fetch http://mirror.example/InRelease
          E: Unable to locate package jq
      - matches: false
        log: |
          Error: Failed to download metadata for repo 'epel'
          Error: Unable to find a match: jq
      - matches: false
        log: |2
            Temporary failure resolving 'mirror.example'
          E: Unable to locate package jq
      - log: |
          ERROR: unable to select packages:
            libcart-2.8.1-r0:
              breaks: world[libcart=2.7.5-r0]
      - log: |
          ERROR: unable to select packages:
            libcart-2.8.1-r0:
              conflicts: libbasket-1.4.0-r2[so:libcart.so.2]
      - log: |
          ERROR: unsatisfiable constraints:
            libcrat (missing):
      - matches: false
        log: |
          WARNING: fetching https://packages.example/alpine: temporary error (try again later)
          ERROR: unable to select packages:
            git (no such package):
      - matches: false
        log: |
          WARNING: fetching https://mirror.example/main/x86_64/APKINDEX.tar.gz: TLS: unspecified error
          ERROR: unable to select packages:
            bash (no such package):
      - matches: false
        log: |
          ERROR: http://mirror.example/v3.6/main: BAD signature
          ERROR: unsatisfiable constraints:
            bash (missing):
