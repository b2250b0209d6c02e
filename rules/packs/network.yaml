# DNS, TLS and plain downloads. A name that does not exist may be a typing mistake,
# and a server on this machine is the job's own. The examples are composed.
version: 1
rules:
  - id: dns-unavailable
    title: The DNS resolver did not answer
    class: infra
    general: true
    advice: The name was never looked up, so it is not at fault. Run the job again.
    match:
      all:
        - any:
            - regex:
                - 'getaddrinfo EAI_AGAIN [\w-]+\.[\w.-]+'
                - '^(?:#\d+ [\d.]+)?\s*Temporary failure resolving .[\w-]+\.'
                - 'dns error: failed to lookup address information: (?:Try again|Temporary failure)'
                - 'lookup [\w-]+\.[\w.-]+(?: on \S+)?: read udp \S+ (?:i/o timeout|read: connection refused)'
                - 'lookup [\w-]+\.[\w.-]+(?: on \S+)?: server misbehaving'
                - 'lookup [\w-]+\.[\w.-]+(?: on \S+)?: i/o timeout'
                - 'lookup [\w-]+\.[\w.-]+(?: on \S+)?: [Tt]emporary failure in name resolution'
            - regex: '(?:[\w-]+\.(?:com|org|io|net|dev)\b|urlopen error).*Temporary failure in name resolution'
            - regex:
                - 'Could not resolve(?: host)?:? [\w-]+\.[\w.-]+\W+(?:Temporary failure in name|Could not contact DNS servers|Timeout while contacting DNS)'
                - 'Resolving [\w-]+\.\S+ .*failed: Temporary failure in name'
        - not:
            output:
              - '(?:lookup|EAI_AGAIN|resolve host:?) \S+\.(?:local|svc|test|invalid|internal|localhost)\b'
              - 'lookup api(?:-int)?\.ci-op-'
              - 'lookup \S+\.apps\.'
              - 'Degraded is True'
              - 'Available is False'
    examples:
      - log: 'Error: getaddrinfo EAI_AGAIN downloads.example.org'
      - log: 'curl: (6) Could not resolve host: tools.example (Timeout while contacting DNS servers)'
      - log: "  Temporary failure resolving 'mirror.example'"
      - log: 'error: dns error: failed to lookup address information: Temporary failure in name resolution'
      - log: 'Error: dial tcp: lookup tools.example on 10.0.0.2:53: read udp 10.0.0.4:41000->10.0.0.2:53: i/o timeout'
      - log: 'Error: dial tcp: lookup tools.example on 127.0.0.53:53: server misbehaving'
      - log: 'Error: dial tcp: lookup tools.example: i/o timeout'
      - log: 'Error: dial tcp: lookup tools.example: Temporary failure in name resolution'
      - log: 'urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>'
      - log: 'Resolving tools.example (tools.example)... failed: Temporary failure in name resolution.'
      - {matches: false, log: 'Error: getaddrinfo EAI_AGAIN postgres'}
      - {matches: false, log: 'dial tcp: lookup web.shop.svc on 10.96.0.10:53: server misbehaving'}
      - {matches: false, log: 'W: Failed to fetch http://mirror.example/InRelease  Temporary failure resolving ''mirror.example'''}
      - {matches: false, log: 'curl: (6) Could not resolve host: tools.example'}
      - {matches: false, log: 'Cluster operator insights Degraded is True with UploadFailed: lookup upload.example.org on 172.30.0.10:53: server misbehaving'}
      - {matches: false, log: 'dial tcp: lookup api.ci-op-abc.ci.example on 172.30.0.10:53: server misbehaving'}
      - {matches: false, log: 'dial tcp: lookup console.apps.ci.example on 172.30.0.10:53: server misbehaving'}
      - {matches: false, log: 'Cluster operator authentication Available is False with RouteDown: lookup oauth.example.org on 172.30.0.10:53: server misbehaving'}

  - id: dns-known-host
    title: DNS did not find {{host}}, which does exist
    class: infra
    general: true
    advice: The resolver failed. Run the job again.
    match:
      all:
        - any:
            - regex: &not-found
                - '(?:Could not|Couldn.t|[Uu]nable to) resolve host(?:name| address)?:? \W?'
                - 'ENOTFOUND '
                - 'Unknown(?:HostException: |HostException \(| host )'
                - 'dial tcp: lookup '
                - 'Failed to resolve \\?\W'
                - 'remote name could not be resolved: \W'
                - '(?:Name or service not known|No such host is known\.|nodename nor servname provided, or not known|Resource temporarily unavailable) \('
                - '^error connecting to '
              followed_by:
                - '(?P<host>(?:api\.|codeload\.)?github\.com)(?:[^\w.-]|$)'
                - '(?P<host>gitlab\.com)(?:[^\w.-]|$)'
                - '(?P<host>(?:storage|www|oauth2|compute)\.googleapis\.com)(?:[^\w.-]|$)'
                - '(?P<host>(?:ec2|s3|sts|iam|route53)\.(?:[\w-]+\.)?amazonaws\.com)(?:[^\w.-]|$)'
                - '(?P<host>management\.azure\.com)(?:[^\w.-]|$)'
                - '(?P<host>repo1?\.maven\.(?:apache\.)?org)(?:[^\w.-]|$)'
                - '(?P<host>login\.microsoftonline\.com)(?:[^\w.-]|$)'
                - '(?P<host>go\.dev)(?:[^\w.-]|$)'
                - '(?P<host>nodejs\.org)(?:[^\w.-]|$)'
            # Servers that jobs only download from or report to, and none tests.
            - regex: *not-found
              followed_by: &public
                - '(?P<host>[\w.-]+\.githubusercontent\.com)(?:[^\w.-]|$)'
                - '(?P<host>\w+\.googlesource\.com)(?:[^\w.-]|$)'
                - '(?P<host>productionresults\w+\.blob\.core\.windows\.net)(?:[^\w.-]|$)'
                - '(?P<host>get\.helm\.sh)(?:[^\w.-]|$)'
                - '(?P<host>sh\.rustup\.rs)(?:[^\w.-]|$)'
                - '(?P<host>releases\.hashicorp\.com)(?:[^\w.-]|$)'
                - '(?P<host>dl\.k8s\.io)(?:[^\w.-]|$)'
                - '(?P<host>dl\.google\.com)(?:[^\w.-]|$)'
                - '(?P<host>mirror\.openshift\.com)(?:[^\w.-]|$)'
                - '(?P<host>pypi\.org|files\.pythonhosted\.org|(?:conda|repo)\.anaconda\.(?:org|com)|download\.pytorch\.org)(?:[^\w.-]|$)'
                - '(?P<host>registry\.(?:npmjs\.org|yarnpkg\.com)|jsr\.io|deno\.land|download\.cypress\.io|cdn\.playwright\.dev)(?:[^\w.-]|$)'
                - '(?P<host>(?:plugins|services)\.gradle\.org|(?:archive|dlcdn|downloads)\.apache\.org|jitpack\.io|api\.adoptium\.net)(?:[^\w.-]|$)'
                - '(?P<host>(?:\w+\.)?(?:crates\.io|rubygems\.org|packagist\.org|nuget\.org|hex\.pm|conan\.io|cocoapods\.org|pub\.dev))(?:[^\w.-]|$)'
                - '(?P<host>static\.rust-lang\.org|(?:proxy|sum)\.golang\.org|(?:hackage|downloads)\.haskell\.org|(?:cran|cloud)\.r-project\.org|cdn\.(?:rstudio\.com|posit\.co))(?:[^\w.-]|$)'
                - '(?P<host>(?:registry-1|auth|index)\.docker\.io|(?:cdn\d*\.)?quay\.io|ghcr\.io|gcr\.io|registry\.k8s\.io|mcr\.microsoft\.com|public\.ecr\.aws)(?:[^\w.-]|$)'
                - '(?P<host>(?:\w+\.)*(?:archive|security|ports)\.ubuntu\.com|deb\.debian\.org|mirrors\.(?:centos|fedoraproject)\.org|dl-cdn\.alpinelinux\.org|cache\.nixos\.org|community\.chocolatey\.org)(?:[^\w.-]|$)'
                - '(?P<host>(?:\w+\.)?(?:codecov\.io|coveralls\.io|sonarcloud\.io|terraform\.io|sigstore\.dev)|huggingface\.co)(?:[^\w.-]|$)'
                - '(?P<host>vuln\.go\.dev|api\.osv\.dev|golangci-lint\.run|esm\.sh|builds\.dotnet\.microsoft\.com|charts\.bitnami\.com|formulae\.brew\.sh|(?:\w+\.)?(?:sentry\.io|cachix\.org))(?:[^\w.-]|$)'
            # Some tools name the host only in the address that they tried.
            - all:
                - regex: '(?:the specified hostname could not be found|No such host is known\.(?:$| [^(])|Could not resolve hostname(?: \(6\)|.$))'
                - regex: 'https://(?P<host>github\.com|api\.nuget\.org)/'
              within: 1
        - not: {output: 'dial udp \S+:53: connect: network is unreachable'}  # a build that is given no network
    examples:
      - log: "fatal: unable to access 'https://github.com/shop/cart/': Could not resolve host: github.com"
      - log: 'Error: getaddrinfo ENOTFOUND raw.githubusercontent.com'
      - log: 'java.net.UnknownHostException: gitlab.com'
      - log: 'Error: dial tcp: lookup storage.googleapis.com: no such host'
      - log: '##[error]Name or service not known (productionresultssa1.blob.core.windows.net:443)'
      - log: 'fatal: Could not resolve host: go.googlesource.com'
      - log: 'Error: dial tcp: lookup ec2.us-east-1.amazonaws.com: no such host'
      - log: 'Error: dial tcp: lookup management.azure.com: no such host'
      - log: 'Error: dial tcp: lookup login.microsoftonline.com: no such host'
      - log: 'curl: (6) Could not resolve host: get.helm.sh'
      - log: 'wget: unable to resolve host address ‘go.dev’'
      - log: 'Error: getaddrinfo ENOTFOUND nodejs.org'
      - log: 'curl: (6) Could not resolve host: sh.rustup.rs'
      - log: 'curl: (6) Could not resolve host: releases.hashicorp.com'
      - log: 'curl: (6) Could not resolve host: dl.k8s.io'
      - log: 'curl: (6) Could not resolve host: dl.google.com'
      - log: 'curl: (6) Could not resolve host: mirror.openshift.com'
      - {matches: false, log: 'curl: (6) Could not resolve host: gihtub.example'}
      - log: 'curl: (6) Could not resolve host: pypi.org'
      - log: 'curl: (6) Could not resolve host: registry.npmjs.org'
      - log: 'curl: (6) Could not resolve host: services.gradle.org'
      - log: 'curl: (6) Could not resolve host: proxy.golang.org'
      - log: 'curl: (6) Could not resolve host: quay.io'
      - log: 'curl: (6) Could not resolve host: deb.debian.org'
      - log: 'curl: (6) Could not resolve host: coveralls.io'
      - log: '(Caused by NameResolutionError("Failed to resolve ''center2.conan.io'' ([Errno 8] nodename nor servname provided, or not known)"))'
      - log: 'The remote name could not be resolved: ''github.com'''
      - log: 'Error: dial tcp: lookup vuln.go.dev: no such host'
      - {matches: false, log: 'cart.go:8:2: mod.example/left@v1.9.1: Get "https://proxy.golang.org/mod.example/left/@v/v1.9.1.zip": dial tcp: lookup proxy.golang.org on 192.0.2.10:53: dial udp 192.0.2.10:53: connect: network is unreachable'}
      - log: 'java.net.UnknownHostException: repo.maven.apache.org'
      - log: '  0     0    0     0    0     0      0      0 --:--:--  0:00:09 --:--:--     0curl: (6) Could not resolve host: github.com'
      - log: 'failed downloading ''https://github.com/shop/left/releases/download/v1/left.zip'': downloadError("A server with the specified hostname could not be found.")'
      - log: 'error connecting to api.github.com'

  - id: network-forbidden
    title: The build needs the network, and its sandbox has none
    class: code
    general: true
    advice: Declare what the build downloads among its sources, or vendor it. Another run would have no network either.
    symptoms: [dns-unavailable, dns-known-host, remote-fetch-failed, npm-download, pip-download, cargo-download, go-module-download, jvm-download]
    match:
      all:
        - any:
            - all:
                - output:
                    - '(?:[Tt]emporary failure in name resolution|Name or service not known|\bEAI_AGAIN\b|\bENOTFOUND\b|UnknownHostException)'
                    - '(?:Could ?n.t resolve host|[Nn]etwork is unreachable|dial tcp: lookup )'
                - output:
                    - '\bRunning phase: (?:configure|build|check|install)Phase'
                    - '(?:builder for|Cannot build) ./nix/store/\S+\.drv'
                    - '(?:^|[\s("''])(?:/build/(?:source|\w{32}-source|(?:tmp\.\w+/)?\.npm)\b|/run/build/)'
                    - '\(/nix/store/\w{32}-\S+\)'
                    - '(?:\.flatpak-builder/build/|^Error: module \S+ Child process exited)'
                    - '(?:/builddir/build/BUILD|/home/abuild/rpmbuild/|/<<PKGBUILDDIR>>)'
              within: 15
            - output: 'on \[::1\]:53: read udp \S+ read: connection refused'  # no resolver is set
        # These fetch the sources, with the network.
        - not:
            output:
              - '(?:modules|vendor|deps|offline|source)[\w.-]*\.drv'
              - '(?:unable to download .https|cannot download \S+ from any mirror|Failed to download sources: |--enable-network)'
              - '(?:\btrying https?://|\bexporting \S+ \(rev )'
    examples:
      - log: |
          Running phase: buildPhase
          npm error code EAI_AGAIN
      - matches: false
        log: |
          exporting https://github.com/shop/left (rev 4c3f9d5) into /nix/store/4c3f-left-4c3f9d5
          fatal: Could not resolve host: github.com
          error: builder for '/nix/store/4c3f-left-4c3f9d5.drv' failed with exit code 1
      - log: |
          error: failed to get `left` as a dependency of package `cart v0.1.0 (/nix/store/4c3f9d5a4c3f9d5a4c3f9d5a4c3f9d5a-cart)`
          failed to resolve address for github.com: Name or service not known
      - log: 'error: failed to get `left` for cart (/build/source): Name or service not known'
      - log: |
          curl: (6) Could not resolve host: github.com
          Error: module cart: Child process exited with code 6
      - log: |
          Processing /builddir/build/BUILD/cart-1.0
          urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>
      - log: 'dial tcp: lookup tools.example on [::1]:53: read udp [::1]:41000->[::1]:53: read: connection refused'
      - {matches: false, log: 'npm error code EAI_AGAIN'}
      - matches: false
        log: |
          Running phase: buildPhase
          go: left@v1.0.0: dial tcp: lookup proxy.example: i/o timeout
          error: builder for '/nix/store/4c3f-cart-1.0-go-modules.drv' failed with exit code 1
      - matches: false
        log: |
          Using /src/.flatpak-builder/build/left-1
          Failed to download sources: module left: Could not resolve hostname
      - log: |
          error: builder for '/nix/store/4c3f-cart-1.0.drv' failed with exit code 101;
            > failed to lookup address information: Temporary failure in name resolution

  - id: network-service-retired
    title: The job uses a server or a protocol that has been shut down
    class: code
    general: true
    advice: Change the address to the one that replaced it. Another run would get the same answer.
    symptoms: [remote-fetch-failed, download-failed, git-unreachable, jvm-download]
    match:
      any:
        - output:
            - '(?:Could not (?:GET|HEAD) |^\W*(?:ERROR|[Ee]rror)\b.*)\W?https?://dl\.bintray\.com/'
            - 'Could not resolve host: mirrorlist\.centos\.org'
            - 'https://kubernetes-charts(?:-incubator)?\.storage\.googleapis\.com/.* 403 Forbidden'
            - 'The unauthenticated git protocol on port 9418'
            - '(?:\b501\b.{0,20}|SERVER ERROR: )HTTPS Required'
            - 'This legacy service is shutting down'
        # Only git:// words it so.
        - output: '^fatal: unable to connect to github\.com:$'
    examples:
      - log: 'Could not HEAD ''https://dl.bintray.com/shop/left.pom''. Received status code 502 from server: Bad Gateway'
      - log: 'curl#6 - "Could not resolve host: mirrorlist.centos.org; Unknown error"'
      - log: 'The unauthenticated git protocol on port 9418 is no longer supported.'
      - log: 'Failed to transfer file left.pom. Return code is: 501 , ReasonPhrase:HTTPS Required.'
      - log: 'error: This legacy service is shutting down.'
      - log: |
          fatal: unable to connect to github.com:
          github.com[0: 192.0.2.7]: errno=Connection timed out
      - {matches: false, log: 'fatal: unable to connect to sources.example.org:'}
      - log: 'Error: failed to fetch https://kubernetes-charts.storage.googleapis.com/index.yaml : 403 Forbidden'

  - id: download-failed
    title: A download broke off, or its server failed
    class: infra
    general: true
    advice: Run the job again. To ride out the next one, have the download retry.
    match:
      all:
        - any:
            - regex:
                - 'curl: \((?:18|92|16)\) '
                - 'curl: \(22\) The requested URL returned error: (?:429|5\d\d)'
                - 'curl: \((?:7|28)\) Failed (?:to )?connect to [\w.-]+\.[a-z]+(?: port |:)443'
                - 'curl: \(28\) (?:SSL connection timeout|Resolving timed out)'
                - 'curl: \(28\) Operation (?:too slow|timed out after \d+ milliseconds)'
                - 'curl: \(35\) .*(?:reset by peer|SSL_ERROR_SYSCALL|unexpected eof|was reset)'
                - 'curl: \(56\) .*(?:SSL_?[Rr]ead|GnuTLS recv|Connection died|Recv failure|returned error: (?:429|5\d\d))'
            # BusyBox names the server on a line of its own.
            - sequence:
                - regex: '^Connecting to [\w.-]+\.(?:com|org|io|net|dev) \([\d.]+:(?:443|80)\)'
                - regex: '^wget: (?:server returned error: HTTP/1\.[01] (?:429|50[0234])|download timed out)'
              within: 1
            # Bundler wraps its message.
            - sequence:
                - regex: '^Could not fetch specs from https://'
                - regex: '^(?:<?bad )?response [A-Za-z -]+ (?:429|50[0234])\b'
              within: 1
            - regex:
                - ' ERROR (?:429|50[0234]|52[024]): [A-Z]'
                - 'Unable to establish SSL connection'
                - 'Connection closed at byte \d+\. Giving up\.'
                - '^batch response: .*(?:Rate limit exceeded|Server error): https://'
                - 'error: (?:bad HTTP response code: .(?:429|50[0234]) |HTTP response read failure: Connection|invalid HTTP response: HttpConnectionClosing|unable to connect to server: (?:Temporary|ConnectionTimedOut))'
                - '^Failure: the server hosted at that remote is unavailable'
                - 'urllib\.error\.HTTPError: HTTP Error (?:429|50[0234])'
                - 'urllib\.error\.ContentTooShortError'
                - 'The feed .* lists package \S+ but multiple attempts to download'
                - 'info: update not yet available, sorry'
                - 'Fail extracting tarball (?:for|from) '
                - 'urlopen error \[Errno 110\]'
                - 'ERROR: (?:The Build Event Protocol upload failed|Failed to query remote execution capabilities): .*(?:UNAVAILABLE|DEADLINE_EXCEEDED)'
            - regex:
                - '[Ee]rror (?:downloading|fetching https).*'
                - '[Ff]ailed to download.*'
                - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould not) (?:fetch|retrieve|load) (?:\w+ from )?\W?https://.*'
                - 'Download from.*'
                - '[Uu]nable to download.*'
                - '[Cc]ould not download.*'
                - 'download failed.*'
                - 'Error while installing \S+ v.*'
                - 'There was an error running the uploader.*'
                - 'failed to fetch Terraform Variables.*'
              followed_by:
                - '\b50[234] - [BSG]'
                - '\b50[0234] (?:Internal|Bad|Service|Gateway)'
                - 'bad response [A-Za-z -]+ (?:429|50[0234])\b'
                - 'GET returned (?:429|50[0234])'
                - '(?:status|code|HTTP)\W{1,3}(?:429|50[0234])\b'
                - '429 Too Many'
                - '[Cc]onnection (?:reset|timed out)'
                - '(?:Read|[Cc]onnect|[Oo]peration) timed out'
                - 'i/o timeout'
                - 'unexpected EOF'
                - 'Premature EOF'
                - 'TLS handshake timeout'
                - 'Client\.Timeout exceeded'
                - 'Net::(?:Open|Read)Timeout'
                - 'Timeout was reached'
                - 'ECONNRESET'
                - 'ETIMEDOUT'
                - 'socket hang up'
            - sequence:
                - regex:
                    - 'Connecting to \S+\.[a-z]+ .*:(?:443|80)\.\.\. failed: (?:Connection timed out|Network is unreachable)'
                    - '(?:Read error .*\(Connection (?:reset|timed out)|Read error \(.*(?:pull function|request is invalid)\.\) in headers)'
                - regex:
                    - '^Giving up\.'
                    - 'exit code:? 4\b'
              within: 4
            - all:
                - regex:
                    - 'The Cypress App could not be downloaded'
                    - 'Failed to (?:install browsers|set up [Cc]hrom)'
                    - 'Failed to download (?:Chrom|Firefox|Webkit)'
                - regex: 'Error: .*(?:ECONNRESET|ETIMEDOUT|socket hang up|timed out after \d+ms|server returned code 5\d\d|server closed connection|Corrupted download)'
              within: 15
            - sequence:
                - regex: 'error: downloading \S+ failed'
                - regex:
                    - 'status_code: (?:7|18|28|35|52|56|92)$'
                    - 'returned error: (?:429|50[0234])'
              within: 300  # the log of the transfer comes between
            # Haskell's HTTP client prints the whole request before its reason.
            - sequence:
                - contains: 'HttpExceptionRequest Request {'
                - regex: '^\s*secure += True'
                - regex: '^\s*(?:ConnectionTimeout|ResponseTimeout|InvalidChunkHeaders|NoResponseDataReceived|ConnectionClosed)$'
              within: 20
            # vcpkg reports a failed download as a failed build.
            - sequence:
                - regex: 'error: .*(?:response|status) code (?:429|50[0234])\b'
                - regex: '^CMake Error at \S*vcpkg_download_distfile'
                - regex: '^error: building \S+ failed with: BUILD_FAILED'
              within: 20
            - all:
                - regex: 'Invoke-(?:WebRequest|RestMethod) ?: '
                - regex: '(?:indicate success: (?:429|50[234])|forcibly closed|response ended prematurely|Received an unexpected EOF)'
              within: 4
            - sequence:
                - regex: 'curl: \((?:28|52|56)\) '
                - regex:
                    - 'gzip: stdin: unexpected end of file'
                    - 'tar: Unexpected EOF'
                    - 'tar: Child returned status'
              within: 4
        - not:
            output:
              - '(?:curl|wget) (?:.* )?\W?(?:localhost[:/]|127\.0\.0\.1[:/]|\S+\.svc[.:/]|http://[\w-]+[:/])'
              - '://(?:localhost[:/]|[\w-]+:\d+/)'
              - '://127\.0\.0\.1[:/]'
              - '^--[\d :-]+-- .*http://[\w-]+/'
              - '\.svc[:/]'
              - '\.svc\.cluster'
              - 'W: Failed to fetch'
              - 'cannot verify \S+ certificate'
        - not:
            step:
              - 'localhost'
              - '127\.0\.0\.1'
              - '(?i:health|smoke)'
        - not:
            script:
              - '(?:(?:curl|wget) (?:.* )?|^\s*)\W?(?:https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b'
              - '(?:docker run .*(?:-p|--publish) |compose .*\bup\b|\bport-forward )'
        - not:
            sequence:
              - contains: 'curl: ('
              - regex: '(?i)\b(?:health(?:y| ?check)|smoke test|not (?:yet )?(?:ready|up)\b)'
            within: 2
        - not:
            sequence:
              - regex: '(?:[Ll]istening (?:on|at) |[Ss]erver (?:is )?(?:running|started) )'
              - regex: 'curl: \(22\) The requested URL returned error: 500'
            within: 10
        # The script went on, and nothing ties the file to the download.
        - not:
            sequence:
              - contains: 'curl: ('
              - regex: '^(?:cp|mv|ln|ls|rm|mkdir): cannot (?:stat|create|access|remove|move) '
    examples:
      - matches: false
        log: |
          Server listening on port 3000
          curl: (22) The requested URL returned error: 500
      - log: 'curl: (22) The requested URL returned error: 503'
      - log: 'Could not fetch specs from https://packages.example/ due to underlying error <Net::OpenTimeout: execution expired>'
      - log: 'Could not fetch specs from https://packages.example/ due to underlying error <bad response Bad Gateway 502>'
      - log: 'curl: (18) transfer closed with 4096 bytes remaining to read'
      - log: 'curl: (28) Failed to connect to tools.example port 443 after 130000 ms: Connection timed out'
      - log: 'curl: (28) SSL connection timeout'
      - log: 'curl: (28) Operation timed out after 60000 milliseconds with 4096 out of 81920 bytes received'
      - log: 'curl: (35) Recv failure: Connection reset by peer'
      - log: 'curl: (56) OpenSSL SSL_read: Connection reset by peer, errno 104'
      - log: '2024-01-02 10:00:00 ERROR 503: Service Unavailable.'
      - log: 'Unable to establish SSL connection.'
      - log: 'urllib.error.HTTPError: HTTP Error 502: Bad Gateway'
      - log: 'urllib.error.ContentTooShortError: <urlopen error retrieval incomplete: got only 4096 out of 81920 bytes>'
      - log: 'urllib.error.URLError: <urlopen error [Errno 110] Connection timed out>'
      - log: 'ERROR: Error downloading [https://tools.example/left.tar.gz] to /tmp/left.tar.gz: GET returned 502 Bad Gateway'
      - log: 'Error: Failed to download https://tools.example/left.tar.gz: 503 - Service Unavailable'
      - log: 'ERROR: Download from https://tools.example/left.tar.gz failed: class java.io.IOException Premature EOF'
      - log: 'Error: Unable to download https://tools.example/left.tar.gz: status 504'
      - log: 'error: could not download https://tools.example/left.tar.gz: 429 Too Many Requests'
      - log: 'error: download failed: Connection reset by peer'
      - log: 'Error while installing shop/cart v1.2.0: unexpected EOF'
      - log: "['error'] There was an error running the uploader: Error uploading to https://coverage.example: Error: read ECONNRESET"
      - log: 'level=fatal msg=failed to fetch Terraform Variables: failed to get the image: dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'ERROR: Error downloading [https://tools.example/left.tar.gz] to /tmp/left.tar.gz: Read timed out'
      - log: 'Error: failed to download "https://charts.example/left-1.0.0.tgz": net/http: TLS handshake timeout'
      - log: 'Error while installing shop/cart v1.2.0: net/http: request canceled (Client.Timeout exceeded while awaiting headers)'
      - log: "error: unable to download 'https://tools.example/left.tar.gz': Timeout was reached (28)"
      - log: 'Error: Failed to download https://tools.example/left.zip: connect ETIMEDOUT 192.0.2.7:443'
      - log: 'Error: Failed to download https://tools.example/left.zip: socket hang up'
      - log: |
          Connecting to tools.example (tools.example)|192.0.2.7|:443... failed: Connection timed out.
          Giving up.
      - log: |
          Read error at byte 4096/81920 (Connection reset by peer).
          ##[error]Process completed with exit code 4.
      - log: |
          The Cypress App could not be downloaded.
          Error: read ECONNRESET
      - log: |
          Failed to install browsers
          Error: Failed to download Chromium 120.0 (playwright build v1091), caused by
          Error: Download failed: server returned code 503
      - log: |
          CMake Error at left-download.cmake:9 (message):
            error: downloading 'https://tools.example/left.tar.gz' failed
            status_code: 28
      - log: |
          error: downloading 'https://tools.example/left.tar.gz' failed
            The requested URL returned error: 503
      - log: |
          error: https://tools.example/left.tar.gz: failed: status code 503
          CMake Error at scripts/cmake/vcpkg_download_distfile.cmake:32 (message):
            Download failed, halting portfile.
          error: building left:x64-linux failed with: BUILD_FAILED
      - log: 'Invoke-WebRequest: Response status code does not indicate success: 503 (Service Unavailable).'
      - log: |
          curl: (56) Recv failure: Connection reset by peer
          gzip: stdin: unexpected end of file
          tar: Unexpected EOF in archive
      - log: |
          curl: (52) Empty reply from server
          tar: Child returned status 1
      - {matches: false, log: 'curl: (22) The requested URL returned error: 404'}
      - matches: false
        log: |
          ##[group]Run curl -f http://localhost:8080/
          ##[endgroup]
          curl: (22) The requested URL returned error: 503
          ##[error]Process completed with exit code 22.
      - {matches: false, log: 'curl: (7) Failed to connect to localhost port 8080: Connection refused'}
      - matches: false
        log: |
          curl: (22) The requested URL returned error: 502
          cp: cannot stat 'dist/cart': No such file or directory
      - matches: false
        log: |
          + curl -f http://web:8080/cart
          curl: (22) The requested URL returned error: 503
      - {matches: false, log: 'Error: Failed to download http://localhost:8080/cart.zip: 503 Service Unavailable'}
      - {matches: false, log: 'Error: Failed to download http://127.0.0.1:8080/cart.zip: 503 Service Unavailable'}
      - {matches: false, log: 'Error: Failed to download http://web.shop.svc:8080/cart.zip: 503 Service Unavailable'}
      - {matches: false, log: 'Error: Failed to download http://web.shop.svc.cluster.local/cart.zip: 503 Service Unavailable'}
      - {matches: false, log: 'W: Failed to fetch https://mirror.example/InRelease  Connection timed out'}
      - {matches: false, step: 'Wait for 127.0.0.1:8080', log: 'curl: (22) The requested URL returned error: 503'}
      - {matches: false, step: 'Smoke test', log: 'curl: (22) The requested URL returned error: 503'}
      - log: |
          Could not fetch specs from https://packages.example/ due to underlying error <bad
          response Service Unavailable 503 (https://packages.example/specs.4.8.gz)>
      - log: 'ERROR: Failed to query remote execution capabilities: UNAVAILABLE: io exception'
      - {matches: false, log: 'curl: (28) Connection timed out after 5001 milliseconds'}
      - matches: false
        log: |
          ERROR: cannot verify tools.example's certificate, issued by 'CN=Left CA':
          Unable to establish SSL connection.
      - log: 'error : The feed ''shop'' lists package ''Left.1.0.0'' but multiple attempts to download the nupkg have failed.'
      - log: 'info: update not yet available, sorry! try again later'
      - log: 'error: Fail extracting tarball for "left"'
      - log: |
          HttpExceptionRequest Request {
            host                 = "packages.example"
            secure               = True
          }
           ConnectionTimeout
      - matches: false
        log: |
          test:
              [junit] Test shop.CartTest FAILED
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          Warning: Task "karma:unit" failed. Use --force to continue.
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          ==12== ERROR SUMMARY: 3 errors from 1 contexts
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          ***Test Failed*** 1 failures.
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          error /src/node_modules/left: Command failed.
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          ERROR: Analysis of target '//cart:cart' failed; build aborted
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          ERROR: /src/cart/BUILD:3:11: no such package '@lfet//': Repository '@lfet' is not defined
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          CMake Error at cmake/CPM.cmake:90 (message):
            NAME was not given
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          Error: Command failed: npm run lint
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          Test run
            3: Cart::total FAILED
          curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          error: cannot find function total
              curl: (22) The requested URL returned error: 503
      - matches: false
        log: |
          curl: (22) The requested URL returned error: 503
          Caused by: java.lang.NullPointerException: cart is null
      - log: |
          curl: (22) The requested URL returned error: 530
          error code: 1016
      - log: |
          left/1.0: WARN: network: Error downloading file https://ftp.example.org/left.tar.xz: Read timed out
          ERROR: left/1.0: Error in source() method, line 80
      - log: '2026-01-05 10:00:00 (12 MB/s) - Connection closed at byte 8192. Giving up.'
      - log: 'batch response: LFS: Rate limit exceeded: https://git.example/shop/cart.git/info/lfs/objects/batch'
      - log: 'build.zig.zon:6:20: error: bad HTTP response code: ''503 Service Unavailable'''
      - log: 'Failure: the server hosted at that remote is unavailable.'
      - matches: false
        log: |
          curl: (56) Recv failure: Connection reset by peer
          The shop is not ready yet
      - log: |
          Connecting to tools.example.org (192.0.2.7:443)
          wget: server returned error: HTTP/1.1 503 Service Unavailable
      - matches: false
        log: |
          Connecting to shop:80 (10.96.4.2:80)
          wget: download timed out
      - matches: false
        log: |
          ##[group]Run ./serve.sh &
          ./serve.sh &
          curl -f http://localhost:8080/
          ##[endgroup]
          curl: (56) Recv failure: Connection reset by peer
          ##[error]Process completed with exit code 56.
      - matches: false
        log: |
          ##[group]Run docker compose up -d
          docker compose up -d
          ./probe.sh
          ##[endgroup]
          curl: (22) The requested URL returned error: 502
          ##[error]Process completed with exit code 22.
      - log: |
          ##[group]Run ./get.sh
          ./get.sh
          env:
            SHOP_URL: http://localhost:8080
          ##[endgroup]
          curl: (22) The requested URL returned error: 502
          ##[error]Process completed with exit code 22.
      - matches: false
        log: |
          --2026-01-05 10:00:00--  http://shop/report
          2026-01-05 10:00:00 (12 MB/s) - Connection closed at byte 8192. Giving up.

  - id: remote-host-unreachable
    title: The connection to {{host}} failed
    class: infra
    general: true
    advice: The host or the way to it failed. Run the job again.
    match:
      # A public name on the standard port, which rules out the servers under test.
      all:
        - any:
            - regex: '(?:Get|Head|Post|Put) \\?"?https://(?P<host>[\w.-]+\.[a-z]+)[/"\\]\S* '
              followed_by:
                - 'net/http: TLS handshake timeout'
                - 'net/http: timeout awaiting response headers'
                - '(?:context deadline exceeded|net/http: request canceled[\w ]*) \(Client\.Timeout'
                - 'stream error: .*INTERNAL_ERROR'
                - 'http2: (?:server sent GOAWAY|client connection lost)'
                - 'dial tcp: i/o timeout'
                - '(?:dial|read) tcp \S+:443: i/o timeout'
                - '(?:dial|read) tcp \S+:443: read: connection (?:reset by peer|timed out)'
                - '(?:dial|read) tcp \S+:443: connect: connection timed out'
                - '(?:unexpected )?EOF'
            - regex: 'HTTPSConnectionPool\(host=.(?P<host>[\w.-]+\.[a-z]+)., port=443\): '
              followed_by:
                - 'Read timed out'
                - 'Max retries exceeded .*ConnectTimeoutError'
                - 'Max retries exceeded .*Network is unreachable'
                - 'Max retries exceeded .*Connection timed out'
                - 'Max retries exceeded .*ReadTimeoutError'
                - 'Max retries exceeded .*too many 50\d'
                - 'Max retries exceeded .*Connection reset by peer'
            - regex: '[Ee]rror: (?:429 Client|50[0234] Server) Error: .* for url: https://(?P<host>[\w.-]+\.[a-z]+)/'
            - regex: 'failed to fetch https://(?P<host>[\w.-]+)/\S+ : (?:429|50[0234]) '
        - not: {output: '(?:https://|host=.)[\w.-]*(?:\.apps\.|\.nip\.io|example\.com|\.(?:local|test|invalid|internal|localhost)\b|\.svc(?:$|[^\w.]|\.cluster))'}
        - not:
            output:
              - '/(?:healthz?|readyz|livez)\\?"'
              - '//api\.ci-op-'
              - 'DID NOT RAISE'
              - 'Degraded is True'
              - 'Available is False'
    examples:
      - log: 'Error: Get "https://charts.example.org/index.yaml": net/http: TLS handshake timeout'
      - log: 'Error: Get "https://charts.example.org/index.yaml": net/http: timeout awaiting response headers'
      - log: 'Error: Get "https://charts.example.org/index.yaml": context deadline exceeded (Client.Timeout exceeded while awaiting headers)'
      - log: 'Error: Get "https://charts.example.org/index.yaml": stream error: stream ID 1; INTERNAL_ERROR; received from peer'
      - log: 'Error: Get "https://charts.example.org/index.yaml": http2: client connection lost'
      - log: 'Error: Get "https://charts.example.org/index.yaml": dial tcp: i/o timeout'
      - log: 'Error: Get "https://charts.example.org/index.yaml": dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'Error: Get "https://charts.example.org/index.yaml": read tcp 10.0.0.4:41000->192.0.2.7:443: read: connection reset by peer'
      - log: 'Error: Get "https://charts.example.org/index.yaml": dial tcp 192.0.2.7:443: connect: connection timed out'
      - log: 'Error: Get "https://charts.example.org/index.yaml": unexpected EOF'
      - log: "ReadTimeout: HTTPSConnectionPool(host='data.example.org', port=443): Read timed out. (read timeout=10)"
      - log: "ConnectTimeout: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by ConnectTimeoutError())"
      - log: "ConnectionError: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by NewConnectionError('[Errno 101] Network is unreachable'))"
      - log: "ConnectionError: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by NewConnectionError('[Errno 110] Connection timed out'))"
      - log: "ConnectionError: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by ReadTimeoutError())"
      - log: "RetryError: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by ResponseError('too many 503 error responses'))"
      - log: "ConnectionError: HTTPSConnectionPool(host='data.example.org', port=443): Max retries exceeded with url: /a (Caused by ConnectionResetError(104, 'Connection reset by peer'))"
      - log: 'requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://data.example.org/a'
      - log: 'Error: failed to fetch https://charts.example.org/index.yaml : 502 Bad Gateway'
      - {matches: false, log: 'Error: Get "https://127.0.0.1:6443/version": net/http: TLS handshake timeout'}
      - {matches: false, log: 'Get "https://shop.example.org/healthz": EOF'}
      - {matches: false, log: 'Cluster operator insights Degraded is True with UploadFailed: Post "https://upload.example.org/v1": net/http: TLS handshake timeout'}
      - {matches: false, log: 'Error: Get "https://console.apps.ci.example.org/": net/http: TLS handshake timeout'}
      - {matches: false, log: 'Error: Get "https://api.ci-op-abc.ci.example.org/version": net/http: TLS handshake timeout'}
      - matches: false
        log: |
          Get "https://data.example.org/a": EOF
          E   Failed: DID NOT RAISE <class 'ConnectionError'>
      - {matches: false, log: 'Cluster operator authentication Available is False with RouteDown: Get "https://oauth.example.org/": EOF'}
      - log: 'error: Get https://registry.svc.ci.example.org/v2/: net/http: TLS handshake timeout'
      - {matches: false, log: 'Error: Get "https://api.internal.shop.example/cart": EOF'}

  - id: remote-fetch-failed
    title: A request to a remote server failed, for a reason that passes
    class: infra
    general: true
    fallback: true
    advice: The server or the way to it failed. Run the job again.
    match:
      # For any tool: a passing reason, on or near a line which says that a fetch failed.
      all:
        - any:
            - all:
                - regex: &passes
                    - '(?:[Ss]tatus|[Rr]esponse|HTTP error|HTTP Error|[Ee]rror code|returned|responded with|success)(?: ?[Cc]ode)?\W{1,4}(?:408|429|499|50[0234]|52\d)(?:$|[^\w.]|\.(?:$|\s))'
                    - '\bHTTP(?:/[\d.]+)? (?:408|429|499|50[0234]|52\d)\b'
                    - 'https://\S+ (?:- )?(?:408|429|499|50[0234]|52\d)(?:$| +[\[(A-Z])'
                    - '(?i:bad gateway)'
                    - '(?i:service (?:temporarily )?unavailable)'
                    - '(?i:gateway time-?out)'
                    - '(?i:internal server error)'
                    - '(?i:too many requests)'
                    - ': (?:429 Too|500 Internal|502 Bad|503 Service|504 Gateway)(?: Many)?$'  # wrapped
                    - 'TOOMANYREQUESTS'
                    - '[Cc]onnection (?:was )?(?:reset|aborted|died|broken|failed \[IP|closed (?:before|prematurely|unexpectedly|while))'
                    - 'ConnectionReset'
                    - 'forcibly closed by the remote'
                    - 'ECONNRESET'
                    - 'ETIMEDOUT'
                    - 'ESOCKETTIMEDOUT'
                    - 'EAI_AGAIN'
                    - 'socket hang up'
                    - 'other side closed'
                    - '(?:[Cc]onnect(?:ion)?|[Oo]peration|[Rr]ead|[Rr]equest|handshake) (?:has )?timed out'
                    - '[Tt]imed out .*while downloading'
                    - 'i/o timeout'
                    - 'network timeout'
                    - 'Client\.Timeout'
                    - '(?:Timeout was reached|Operation too slow)'
                    - '(?:Connect(?:ion)?|Read|Open|Response|Socket) ?Timeout(?:Error|Exception|\W*$)'
                    - '(?:[Uu]nexpected|Premature|early) EOF(?:$|[^ ]| [^w])'
                    - 'IncompleteRead'
                    - 'Premature end of Content-Length'
                    - 'end of file before message length'
                    - '(?:TLS|tls) handshake (?:timeout|eof)'
                    - 'SSL_ERROR_SYSCALL'
                    - 'Remote host (?:terminated the|closed connection during) handshake'
                    - 'Failure when receiving data from the peer'
                    - '(?:Stream error|Error) in the HTTP/?2'
                    - 'stream error: .*INTERNAL_ERROR'
                    - 'was not closed cleanly'
                    - 'Temporary failure in name resolution'
                    - 'server misbehaving'
                    - '(?:aborted due to timeout|upstream request timeout|Transfer interrupted before complete)'
                    - 'stream error received: '
                    - '(?:failed: |code \()(?:429|50[0234]|52\d)\b'
                    - 'giving up after \d+ attempt\(s\)(?:$|: context deadline)'
                    - '(?:\b50[0234] (?:status code|Backend)|^50[0234] response\.|HTTP Code: (?:429|50[0234]|52\d)\b)'
                    - '(?:connected party did not properly respond|connected host has failed to respond|WinHttp\w+\(\) failed: 120(?:02|3[01])\b)'
                    - '(?:InvalidChunkHeaders|NoResponseDataReceived|ChunkedEncodingError)'
                    - '(?:TypeError: |##\[error\]|Error: )fetch failed$'
                    - '(?:Timeout of \d+ seconds was reached|failed: timeout|failed \(:timeout\)|timed out because no data|execution expired)'
                    - '(?:[Ss]ocket error|network connection was lost)'
                    - '\b(?:Error|ERROR) (?:429|50[0234]|52\d)\b'
                    - '\b5\d\d Server Error'
                    - 'Gateway Error'
                    - 'Premature close'
                    - '(?:Remote end closed connection|RemoteDisconnected|Empty reply from server)'
                    - '(?:transfer closed with|Transferred a partial file|response ended prematurely|Tried to reconnect at offset)'
                    - 'error reading a body from connection'
                    - '(?:[Nn]o route to host|EHOSTUNREACH)'
                    - '(?:Failed|[Cc]ould ?n.t) (?:to )?connect to \S+ port 443'
                    - '(?:EOF occurred in violation|UNEXPECTED_EOF_WHILE_READING|bad record (?:mac|MAC)|disconnected before secure TLS)'
                    - '(?:UND_ERR_(?:CONNECT_TIMEOUT|HEADERS_TIMEOUT|BODY_TIMEOUT|SOCKET)|Timeout awaiting|timeout awaiting|Request timeout)'
                    - 'https://\S+": (?:context deadline(?: exceeded|$)|EOF)'
                    - '(?:server sent GOAWAY|client connection (?:lost|force closed)|upstream connect error|no healthy upstream)'
                    - '[Tt]ry again later'
                    - '(?:\bcode (?:was|of)|\bgot|failed with|unexpected) (?:429|50[0234])(?:$|[.,:] |\.$| response)'
                    - '(?:[Ee]rror \((?:429|50[0234])\)|valid: \[50[0234]\]|\(CODE: 50[234]\)|\b50[234] - [a-zA-Z])'
                    - 'Timeout (?:on|exceeded when accessing) \W?http'
                    - '(?:SSL_?[Rr]ead\b|SSL connect error|gnutls_handshake\(\) failed|GnuTLS recv error|CRYPT_E_REVOCATION_OFFLINE|failed to receive handshake)'
                    - '(?:REFUSED_STREAM|NGHTTP2_\w+|write EPIPE|write: broken pipe|resource vanished|use of closed network connection)'
                    - '(?:Incomplete read|[Uu]nexpected end of stream|Unexpected end of file from server|failed to respond$)'
                    - '(?:\[Errno -3\] Try again|[Bb]ackend [Ee]rror|[Tt]emporary (?:network )?error|server is (?:currently )?(?:overloaded|busy))'
                    - '[Cc]url\b.*(?:with (?:error|code|exit code|status)|exit status) (?:18|28|35|52|56|92)\b'
                    - '(?:\(HTTP code (?:429|50[0234])\)|HTTP/1\.1., (?:429|50[0234]),|SSLException: (?:Tag mismatch|Connection has been shutdown))'
                    - '(?:client error \(SendRequest\)|bytes remaining on stream|read on closed response body|backend read error|No healthy backends)'
                    - '(?:ECONNREFUSED [\d.]+:(?:443|80)\b|:443: connect: connection refused|:443 \[\S+\] failed: Connection refused)'
                    - '(?:Server returned nothing|end of response with \d+ bytes missing|status was .(?:429|50[0234])\b|HTTP timed out after|Content-Length mismatch, received)'
                    - '(?:Server disconnected without sending|peer closed connection without sending|request failed with: .*:(?:socket_closed_remotely|server_closed|closed|e?time(?:d)?out)\b)'
                    - 'errorCode=\d+ .*(?:Timeout\.|Got EOF from the server|SSL I/O error|DNS server returned general failure)'
                - any:
                    - regex:
                        - '(?:[Ff]ailed|[Uu]nable) to download'
                        - '(?:[Cc]ould not|[Cc]ouldn.t|[Cc]annot|[Cc]an.t|not be|won.t retry) download'
                        - '(?:[Ee]rror|[Ff]ailed|[Ff]ailure|[Ee]xception|imed out)\b.*\b[Dd]ownloading\b'
                        - '[Dd]ownload(?:ing)?(?: (?:of |from )?\S+(?: link)?)? (?:has )?(?:[Ff]ailed|failure|[Ee]rror)'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t|[Cc]annot) (?:fetch|retrieve|get|GET|HEAD|load|open|access|resolve|install|pull|query|clone|update|transfer)\b.*\bhttps://'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t) (?:fetch|retrieve|install|pull|query|clone) (?:\w+ ){0,2}(?:package|dependenc|wheel|provider|plugin|module|chart|image|index|registry|repositor|release)'
                        - '^Error installing provider "'
                        - '(?:[Ee]rror|[Ff]ailed|[Ff]ailure)\b.*\b(?:[Ff]etching|[Rr]etrieving|[Pp]ulling|[Cc]loning)\b.*\bhttps://'
                        - '(?:error sending request for url|HTTP status \w+ error .* for url) \(https://'
                        - '(?:[Rr]equest to|[Ii]mport) \W?https://\S+ failed'
                        - '(?:[Ee]rror|ERROR|ERR!|FATAL)\b.*\bhttps://\S+\.(?:tar|tgz|zip|whl|jar|pom|deb|rpm|gem|nupkg|crate|exe|msi|dmg)\b'
                        - '(?:[Ee]rror|ERROR|ERR!|FATAL)\b.*\bGET:? https://'
                        - '(?:(?:curl|wget) operation failed|\bhttp_download_curl )'
                        - '^(?:Network error while fetching|error: failed retrieving file )'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould not|[Ee]rror) upload(?:ing)?\b.*\b(?:release asset|coverage)'
                        - '(?:when|while) trying to (?:download|fetch https://)'
                        - '(?:failed to fetch repodata|is not a valid chart repository or cannot be reached|sentry reported an error|ResumableUploadException)'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t|[Ee]rror) (?:fetch|retriev)(?:e|ing)? (?:\w+ ){0,2}(?:release|binary|archive|tarball|toolchain|information about .* from remote source)'
                        - '^npm (?:ERR!|error) path \S*node_modules'
                        - 'failed to load cache key'
                        - 'audit endpoint returned an error'
                        - '(?:Cannot add PPA|lazr\.restfulclient\.errors\.ServerError|was NOT installed successfully|Please contact Coveralls team)'
                        - '(?:while getting https://|There was an error fetching|SERVER ERROR: .* url=http|Download of \S+ timed out|error writing layer blob)'
                        - '(?:[Ff]ailed to fetch|Error retrieving) \S+\.(?:conda|tar\.\w+|whl|tgz|zip|deb|rpm|jar|gem)\b'
                        - '(?:(?:Commit|Report) creating|Upload queued for processing|Token request) failed: '
                        - 'OIDC token request failed with '
                        - 'Received a malformed response from the API'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t) (?:fetch|retrieve|obtain) (?:\S+ (?:at|from):$|mirrorlist|metalink|sources)'
                        - '(?:RemoteFetcher::|\bFetchError: All|ERROR while fetching|DownloadError|DownloadException|[Ee]rror during download|DownloadFailed|\d download errors?$)'
                        - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t|[Cc]annot) (?:upload|publish|push)\b.*\bhttps://'
                        - '(?:fetch|Fetch|Fetching|GET) \S+ failed\b.*\bhttps://'
                        - '(?:Download aborted\. URI=https://|failed to request discovery document|Failed to install \S+@\d\S*: |failed to get image descriptor)'
                    # Any failed request, if it is to a server that jobs only fetch from or report to.
                    - regex:
                        - '\b(?:Get|Head|Post|Put|GET|POST) \\?"?https://'
                        - '^\s*"https://'
                        - '(?:[Ff]ail|[Uu]nable|[Ee]rror|[Cc]ould ?n).*https://'
                      followed_by: *public
              within: 6
            # Or next to the address of a download, or of a server that jobs only fetch from or report to.
            - all:
                - regex: *passes
                - any:
                    - regex: '(?:https?://|host *= *.|(?:[Ff]ailed to|[Cc]ould ?n.t) connect to )'
                      followed_by: *public
                    - regex:
                        - '(?:https?://|host *= *.)(?:registry|mirrors?|mirrorlist|downloads?|dl|cdn|packages?|pkgs?|releases?|archives?|cache|charts|binaries|ftp)\d*[.-][\w-]+\b[^:]'
                        - 'https?://[\w-]+\.[\w.-]+/\S+\.(?:tar\.\w+|tgz|zip|7z|whl|deb|rpm|gem|nupkg|crate|msi|dmg|AppImage|narinfo|exe|gz|xz|inv|sha256)\b'
                        - 'https://(?:github\.com/\S+/(?:releases/(?:latest/)?download|archive|tarball|zipball|raw)/|(?:api|uploads|codeload|\w+\.pkg)\.github\.com\b)'
                        - 'https://(?:storage\.googleapis\.com/|fonts\.g(?:static|oogleapis)\.com/|nodejs\.org/d(?:ist|ownload)/|www\.python\.org/ftp/|bun\.sh/(?:install|download))'
                        - 'https?://(?:[\w-]+\.)*(?:sonatype\.(?:org|com)|(?:meta)?cpan\.org|luarocks\.org|opam\.ocaml\.org|msys2\.org|jsdelivr\.net|unpkg\.com|julialang\.org|pecl\.php\.net)[/:]'
                        - '(?:https://|host=.)(?:login\.microsoftonline\.com|oauth2\.googleapis\.com|api\.cloudflare\.com|pypi\.python\.org|api\.snyk\.io|services\.nvd\.nist\.gov|galaxy\.ansible\.com)\b'
                        - '(?i)\b(?:upload|submission) to (?:coveralls|codecov)\b'
              within: 4
              adjacent: true
            # Or when fetching packages was the last thing that the step did.
            - sequence:
                - regex:
                    - '^(?:==> )?Downloading [\w.-]+?[ -]v?\d+\.\d\S*$'
                    - '^\W*(?:Resolving|Fetching|Downloading|Updating) (?:dependencies|packages|modules|crates|metadata)\W*$'
                    - '(?:pub|packages) get\W+in '
                - regex: *passes
              within: 100
              adjacent: true
            # Or for a reason that no server inside the job gives.
            - all:
                - regex:
                    - '(?:read|write) tcp \S+->\S+:443: (?:read: |write: |wsa\w+: )?(?:connection reset|connection timed out|broken pipe|i/o timeout|An existing connection)'
                    - 'connect ETIMEDOUT [\d.]+:443\b'
                    - 'IncompleteRead\(\d{7,} bytes read, \d+ more expected'
                    - '(?:[Tt]imeout|TimeoutError|urlopen error):? (?:The read|_ssl\.c:\d+: The handshake) operation timed out'
                    - 'Error 50[03]: (?:Backend Error|Backend\.max_conn|first byte timeout|backend read error)'
                    - '\b429\b.*We had to rate limit your IP'
                    - '\b503\W{1,3}(?:Backend\.max_conn|first byte timeout|between bytes timeout|Egress is over|No healthy backends)'
                    - '^[^"]*(?:Deployment|Upload|Publish|Download) failed\W+(?:[Pp]lease )?[Tt]ry again later'
                - not: {output: '(?:->|ETIMEDOUT )(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+:443'}
        # A server of the job's own, an answer that will not change, or a test.
        - not:
            output:
              - '(?:://|[Cc]onnect(?:ing)? to |tcp |->|ECONN\w+ |ETIMEDOUT )(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])'
              - 'https?://[\w-]+(?::\d+)?/'
              - 'https?://[\w.-]*(?:\.apps\.|api\.ci-op-|\.nip\.io|example\.com|\.(?:local|svc|test|invalid|internal|localhost)[:/])'
              - '\b40[134]\W{1,3}(?:Unauthorized|Forbidden|Not Found|Client Error)'
              - '(?:[Ss]tatus|[Rr]esponse|HTTP error|HTTP Error|returned error|with error)(?: ?[Cc]ode)?\W{1,4}4(?:0[0-5]|1[03]|22)\b'
              - '(?:[Cc]hecksum|[Hh]ash|[Dd]igest) mismatch'
              - '(?:manifest unknown|insufficient_quota)'
              - '(?:[Ff]ailed|[Uu]nable) to (?:pull|download|fetch)\b.*(?:\b[Nn]ot ?[Ff]ound\b|does not exist)'
              - 'pull access denied'
              - 'certificate (?:has expired|verify failed|signed by unknown)'
              - 'invalid peer certificate'
              - '(?:Name or service not known|nodename nor servname|no such host)'
              - 'AssertionError'
              - 'DID NOT RAISE'
              - '\b[Ee]xpected:? .*\b(?:but|got)\b'
              - 'Degraded(?: is |=)True'
              - 'Available(?: is |=)False'
        - not: {step: '(?i:health|smoke|localhost)'}
    examples:
      - log: |
          error: Failed to download distributions
            response code 502.
      - log: |
          Cannot download "https://tools.example/left.node":
            HTTP/2 503
      - log: |
          Attempt 2 of 2 failed when downloading https://tools.example/left.tar.gz.
            https://packages.example/left - 502
      - log: |
          Download failed, halting portfile.
            502 Bad Gateway
      - log: |
          cannot resolve https://tools.example/left.7z
            503 Service Unavailable
      - log: |
          Error: Failed to install provider
            504 Gateway Time-out
      - log: |
          Error while fetching https://tools.example/left.json
            500 Internal Server Error
      - log: |
          error: error sending request for url (https://tools.example/left.ts)
            429 Too Many Requests
      - log: |
          Error: request to https://tools.example/left.gz failed
            TOOMANYREQUESTS: retry-after: 1ms
      - log: |
          ERROR: https://tools.example/left.tar.gz
            [Errno 104] Connection reset by peer
      - log: |
          error: GET https://packages.example/left
            error: ConnectionReset
      - log: |
          error: curl operation failed.
            An existing connection was forcibly closed by the remote host
      - log: 'error: failed to download left: read ECONNRESET'
      - log: 'error: failed to download left: connect ETIMEDOUT 192.0.2.7:443'
      - log: 'error: failed to download left: Error: ESOCKETTIMEDOUT'
      - log: 'error: failed to download left: getaddrinfo EAI_AGAIN tools.example'
      - log: 'error: failed to download left: socket hang up'
      - log: 'error: failed to download left: SocketError: other side closed'
      - log: 'error: failed to download left: Caused by: operation timed out'
      - log: 'error: failed to download left: Timed out after 30.0s while downloading left'
      - log: 'error: failed to download left: dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'error: failed to download left: network timeout at: https://tools.example/left'
      - log: 'error: failed to download left: net/http: request canceled (Client.Timeout'
      - log: 'error: failed to download left: Timeout was reached (28)'
      - log: 'error: failed to download left: java.net.SocketTimeoutException'
      - log: 'error: failed to download left: unexpected EOF'
      - log: 'error: failed to download left: IncompleteRead(4096 bytes read)'
      - log: 'error: failed to download left: Premature end of Content-Length delimited message body'
      - log: 'error: failed to download left: end of file before message length reached'
      - log: 'error: failed to download left: error trying to connect: tls handshake eof'
      - log: 'error: failed to download left: OpenSSL SSL_connect: SSL_ERROR_SYSCALL'
      - log: 'error: failed to download left: Remote host terminated the handshake'
      - log: 'error: failed to download left: curl error: Failure when receiving data from the peer'
      - log: 'error: failed to download left: Stream error in the HTTP/2 framing layer'
      - log: 'error: failed to download left: stream error: stream ID 1; INTERNAL_ERROR'
      - log: 'error: failed to download left: HTTP/2 stream 1 was not closed cleanly'
      - log: 'error: failed to download left: Temporary failure in name resolution'
      - log: 'error: failed to download left: lookup tools.example: server misbehaving'
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; GET http://127.0.0.1:4873/left'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; from http://fixtures:8080/left'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; from https://files.shop.svc/left'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: 404 Not Found'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: status code 403'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: checksum mismatch'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: manifest unknown'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: pull access denied'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; mirror 2: certificate has expired'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; AssertionError: the download should work'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; Failed: DID NOT RAISE'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; expected success but got an error'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; Cluster operator insights Degraded is True'}
      - {matches: false, log: 'error: failed to download left: 502 Bad Gateway; Cluster operator console Available is False'}
      - matches: false
        step: Smoke test
        log: |
          error: failed to download left
            502 Bad Gateway
      - matches: false
        log: |
          warning: unable to download left: HTTP error 502; retrying in 329 ms
      - matches: false
        log: |
          Error: failed to fetch the cart of user 7
            500 Internal Server Error
      - matches: false
        log: |
          error: failed to download left: no such version
      - log: 'error: failed to download left: 503 Server Error: first byte timeout'
      - log: 'error: failed to download left: Gateway Error'
      - log: 'error: failed to download left: Premature close'
      - log: 'error: failed to download left: Remote end closed connection without response'
      - log: 'error: failed to download left: transfer closed with 41 bytes remaining to read'
      - log: 'error: failed to download left: error reading a body from connection'
      - log: 'error: failed to download left: connect EHOSTUNREACH 192.0.2.7:443'
      - log: 'error: failed to download left: Failed to connect to tools.example port 443'
      - log: 'error: failed to download left: tls: bad record MAC'
      - log: 'error: failed to download left: UND_ERR_CONNECT_TIMEOUT'
      - log: 'error: failed to download left: Get "https://tools.example/left": context deadline exceeded'
      - log: 'error: failed to download left: no healthy upstream'
      - log: 'error: failed to download left: please try again later'
      - log: 'Failed to upload the report to https://tools.example/jobs: 502 Bad Gateway'
      - log: 'fetch /builds.txt failed for mirror https://tools.example, with Error: Gateway Error'
      - log: |
          Posting coverage to https://coveralls.io/api/v1/jobs
          Error: Bad Gateway (502)
      - matches: false
        log: |
          See https://github.com/shop/cart/issues for help
          Error: 500 Internal Server Error
      - log: 'Error: https://raw.githubusercontent.com/left: socket hang up'
      - log: 'Error: https://go.googlesource.com/left: socket hang up'
      - log: 'Error: https://productionresultssa1.blob.core.windows.net/left: socket hang up'
      - log: 'Error: https://get.helm.sh/left: socket hang up'
      - log: 'Error: https://sh.rustup.rs/left: socket hang up'
      - log: 'Error: https://releases.hashicorp.com/left: socket hang up'
      - log: 'Error: https://dl.k8s.io/left: socket hang up'
      - log: 'Error: https://dl.google.com/left: socket hang up'
      - log: 'Error: https://mirror.openshift.com/left: socket hang up'
      - log: 'Error: https://pypi.org/left: socket hang up'
      - log: 'Error: https://registry.npmjs.org/left: socket hang up'
      - log: 'Error: https://services.gradle.org/left: socket hang up'
      - log: 'Error: https://rubygems.org/left: socket hang up'
      - log: 'Error: https://proxy.golang.org/left: socket hang up'
      - log: 'Error: https://quay.io/left: socket hang up'
      - log: 'Error: https://deb.debian.org/left: socket hang up'
      - log: 'error: failed to download left: Timeout of 60 seconds was reached'
      - log: 'error: failed to download left: The network connection was lost.'
      - log: 'error: failed to download left: Error 503 on the server'
      - matches: false
        log: |
          fatal: unable to connect to sources.example.org:
          sources.example.org[0: 192.0.2.7]: errno=Connection timed out
      - log: |
          Cannot add PPA: 'ppa:shop/cart'.
          ServerError: HTTP Error 504: Gateway Time-out
      - log: 'error: failed to download left: the connected party did not properly respond after a period of time'
      - log: 'error: failed to download left: InvalidChunkHeaders'
      - log: 'error: failed to download left: TypeError: fetch failed'
      - log: 'Error fetching release: socket hang up'
      - log: |
          npm error path /src/node_modules/left
          npm error Error: socket hang up
      - log: 'ERROR: failed to solve: failed to load cache key: dial tcp 192.0.2.7:80: i/o timeout'
      - log: |
          npm warn audit network timeout at: https://packages.example/-/npm/v1/security/advisories/bulk
          npm error audit endpoint returned an error
      - {matches: false, log: 'Could not reach https://preview.shop.example: 502 Bad Gateway'}
      - matches: false
        log: |
          UnhandledPromiseRejectionWarning: Error: socket hang up
          See https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode
      - matches: false
        log: |
          ERROR Failed to install module cart
          OperationalError: connection failed: the database does not exist
      - matches: false
        log: |
          Downloaded 4 files
          Starting the server
          Error: 500 Internal Server Error
      - log: 'Error: Unable to download left: 503 Backend unavailable'
      - matches: false
        log: |
          [WARNING] Could not transfer metadata from https://packages.example/snapshots/: Connection timed out
          Downloading: https://repo.maven.apache.org/maven2/left.pom
      - matches: false
        log: |
          Uploading the avatar
          Error: 500 Internal Server Error
      - log: |
          signing: Post "https://rekor.sigstore.dev/api/v1/log/entries": giving up after
          2 attempt(s): status 502
      - log: |
          signing: Post
          "https://rekor.sigstore.dev/api/v1/log/entries": giving up after
          2 attempt(s): status 502
      - log: 'unable to read URL "https://raw.githubusercontent.com/shop/cart/left.yaml", server reported 503 Service Unavailable'
      - log: 'fetching: Get https://vuln.go.dev/index/modules.json.gz: connection reset by peer'
      - log: 'error: failed to download left: The operation was aborted due to timeout'
      - log: 'error: failed to download left: stream error received: refused stream'
      - log: 'error: failed to download left: failed: 522 <unknown status code>'
      - log: 'error: failed to download left: giving up after 3 attempt(s): context deadline exceeded'
      - log: 'Error uploading release asset: Bad Gateway (HTTP 502)'
      - log: 'Invalid response body while trying to fetch https://tools.example/graphql: Premature close'
      - log: 'Error: looks like "https://charts.example" is not a valid chart repository or cannot be reached: stream error: stream ID 1; INTERNAL_ERROR'
      - log: |
          error: failed retrieving file 'cart.pkg.tar.zst'
          from mirror.example : Operation too slow. Less than 1 bytes/sec
      - log: |
          Getting https://github.com/shop/left/releases/download/v1/left.zip
          Error: socket hang up
      - matches: false
        log: |
          Pulling db (postgres:16)...
          Starting shop_api_1 ... done
          Error: 500 Internal Server Error
      - matches: false
        log: |
          Cloning into 'fixtures'...
          Error: socket hang up
              at smoke (/src/smoke.js:12:9)
      - matches: false
        log: |
          Downloading the invoice from the API
          Error: Request failed with status code 500
      - matches: false
        log: |
          npm error command sh -c npm install && node smoke.js
          npm error Error: socket hang up
      - {matches: false, log: 'Failed to download cart 9.9.9. Check your internet connection, and that the version exists.'}
      - matches: false
        log: |
          Connecting to api:8080 (172.18.0.3:8080)
          wget: server returned error: HTTP/1.1 500 Internal Server Error
      - {matches: false, log: 'Failed to connect to staging.shop.example port 443: Connection refused'}
      - {matches: false, log: 'Could not load http://api.shop.example/cart: 500 Internal Server Error'}
      - {matches: false, log: 'Error uploading report: 500 Internal Server Error'}
      - {matches: false, log: 'Could not install module cart: Resource temporarily unavailable'}
      - {matches: false, log: 'error: failed to download left: Network is unreachable'}
      - log: 'error: failed to download left: the status code was 502.'
      - log: 'error: failed to download left: Timeout exceeded when accessing ''http://tools.example/repomd.xml'''
      - log: 'error: failed to download left: SSLRead() return error -9806'
      - log: 'error: failed to download left: stream ID 3; REFUSED_STREAM'
      - log: 'error: failed to download left: Incomplete read'
      - log: 'error: failed to download left: [Errno -3] Try again'
      - log: 'error: failed to download left: Curl failed with error 28'
      - log: |
          ** (Mix) request timed out after 60000ms
          Could not fetch left at:
      - log: 'bad response Service Unavailable 503 (Gem::RemoteFetcher::FetchError)'
      - log: |
          Getting https://downloads.left.example/latest
          Request timeout: /latest
      - log: |
          Getting https://tools.example/left-1.0.tar.gz
          HTTP/2 429
      - log: |
          Getting https://nodejs.org/dist/index.json
          Error: socket hang up
      - log: 'RetryableException: Read timed out executing POST https://oss.sonatype.org/service/local/staging'
      - log: |
          HTTPSConnectionPool(host='login.microsoftonline.com', port=443):
          Failed to establish a new connection: [Errno -3] Try again
      - log: 'I/O operation failed: the upload to Coveralls ended with HTTP status 500'
      - log: |
          Downloading left-0.11.2...
          resource vanished (Connection reset by peer)
      - matches: false
        log: |
          warning: the mirror gave 502 Bad Gateway
          Getting https://tools.example/left-1.0.tar.gz
          Starting the build
      - {matches: false, log: 'Could not reach https://cache-server:8443: 502 Bad Gateway'}
      - log: 'upload: write tcp 172.17.0.2:41000->192.0.2.7:443: write: connection reset by peer'
      - log: 'error An unexpected error occurred: "connect ETIMEDOUT 192.0.2.7:443".'
      - {matches: false, log: 'create order: stream error: stream ID 1; INTERNAL_ERROR; received from peer'}
      - log: 'http.client.IncompleteRead: IncompleteRead(4096000 bytes read, 81920 more expected)'
      - log: '==> Error: timeout: The read operation timed out'
      - {matches: false, log: 'Open findings: 518 -> 524'}
      - {matches: false, log: 'Error: 500 Something went wrong. Please try again later.'}
      - log: 'Error 503: Backend Error, backendError'
      - log: 'error: the server said 503 first byte timeout'
      - log: 'Error: Deployment failed, try again later.'
      - {matches: false, log: 'read tcp 10.0.0.4:41000->172.30.0.1:443: read: connection reset by peer'}
      - {matches: false, log: 'Error: connect ETIMEDOUT 192.0.2.7:5432'}
      - {matches: false, log: 'Error: 404 Not Found. Try again later.'}
      - matches: false
        log: |
          + curl -fsSLO https://tools.example/left-1.0.tar.gz
          + node check.js
          Error: socket hang up
      - matches: false
        log: |
          Getting https://tools.example/left-1.0.tar.gz
          Unpacked 12 files
          The server is up
          Error: socket hang up
      - log: 'error -- Commit creating failed: upstream connect error'
      - log: |
          ✘ [ERROR] Received a malformed response from the API
            upstream connect error or disconnect/reset before headers
      - log: 'error: failed to download left: bytes remaining on stream'
      - log: 'error: failed to download left: connect ECONNREFUSED 192.0.2.7:443'
      - log: 'error: failed to download left: (CODE: 504)'
      - log: 'HTTP error 503 while getting https://index.example/simple'
      - log: |
          × failed to fetch left-1.0-0.conda
            ╰─▶ bytes remaining on stream
      - log: |
          Resolving dependencies...

            ConnectionError

            ConnectionResetError(104, 'Connection reset by peer')
      - log: |
          Running 'flutter pub get' in cart...
          HTTP error 502: Bad Gateway
      - matches: false
        log: |
          Getting https://tools.example/left-1.0.tar.gz
          Traceback (most recent call last):
            File "get.py", line 9, in <module>
              main()
            File "get.py", line 5, in main
              body = reply.read()
          ConnectionResetError: [Errno 104] Connection reset by peer
      - log: |
          Getting https://tools.example/left-1.0.tar.gz
            % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current
                                           Dload  Upload   Total   Spent    Left  Speed
            0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0
          curl: (52) Empty reply from server
      - matches: false
        log: |
          Error: socket hang up
          npm notice Changelog: https://github.com/npm/cli/releases/tag/v11.0.0
      - matches: false
        log: |
          Resolving dependencies...
          Starting the shop
          Error: socket hang up
      - {matches: false, log: 'error: failed to download left: client error (SendRequest): invalid peer certificate: UnknownIssuer'}
      - {matches: false, log: 'error: failed to download left: client error (SendRequest): Name or service not known'}
      - matches: false
        log: |
          Getting https://tools.example/left-1.0.tar.gz
          Error: timed out after 30s waiting for the shop
      - matches: false
        log: |
          Getting https://tools.example/left-1.0.tar.gz
            % Total    % Received % Xferd  Average Speed   Time    Time     Time  Current
                                           Dload  Upload   Total   Spent    Left  Speed
          100 4096k  100 4096k    0     0  9000k      0 --:--:-- --:--:-- --:--:-- 9000k
          curl: (52) Empty reply from server
      - matches: false
        log: |
          Getting https://tools.example/left-1.0.tar.gz
          Installing left
          Error: socket hang up
      - log: 'error: failed to download left: (HTTP code 500) server error'
      - log: |
          coursier.ResolutionException: 1 download error
            Caught javax.net.ssl.SSLException: Tag mismatch!
      - matches: false
        log: |
          Downloaded from central: https://repo.example.org/left-1.0.jar (4 kB)
          Error: 500 Internal Server Error
      - matches: false
        log: |
          error: Failed to download `left`
            Caused by: client error (Connect)
            Caused by: dns error: failed to lookup address information: Name does not resolve
      - matches: false
        log: |
          Error: socket hang up
          error: the tests failed, so nothing is sent to Codecov
      - log: 'error: [7] Could not connect to server (Failed to connect to static.crates.io port 443 after 31 ms)'
      - log: 'acme/tool err http_download_curl received HTTP status 500'
      - log: 'error: unable to download ''https://cache.nixos.org/a.narinfo'': Transferred a partial file (18)'
      - log: 'Error installing provider "cloud": unexpected EOF.'
      - log: 'lazr.restfulclient.errors.ServerError: HTTP Error 500: Internal Server Error'
      - matches: false
        log: |
          The cache answered 503 Service Unavailable
          Failed to upload release asset. received status code 422
      - log: |
          install: Downloading from "aka.ms" link has failed with error:
          StatusCode:
          The response ended prematurely.
      - log: 'GitHub OIDC token request failed with HTTP status 503'
      - log: 'ERROR! Error when getting the collection info for shop.cart from default (https://galaxy.ansible.com/api/) (HTTP Code: 504, Message: Unknown)'
      - log: 'Internal server error. Please contact Coveralls team.'
      - {matches: false, log: 'Error installing plugin cart: unexpected EOF'}
      - {matches: false, log: 'Token request failed with HTTP status 500'}
      - matches: false
        log: |
          Connecting to pypi.org
          Error: the shop answered 500 Internal Server Error
      - matches: false
        log: |
          Error: failed to download the chart: version 9.9 not found
          The cache answered 503 Service Unavailable
      - log: 'error from HF API, response code: 429, data: {"error":"We had to rate limit your IP (192.0.2.7)."}'
      - {matches: false, log: 'missing translation for: We had to rate limit your IP'}
      - log: 'error: unable to download ''https://tools.example/left.tgz'': Server returned nothing (no headers, no data) (52)'
      - log: |
          │ registry.example: failed to request discovery document: 503 Service
          │ Unavailable
      - log: |
          ** (Mix) httpc request failed with: :socket_closed_remotely
          Could not download metadata at https://packages.example/hex.csv.
      - log: |
          [ERROR] CUID#7 - Download aborted. URI=https://tools.example/left.tgz
          Exception: [AbstractCommand.cc:340] errorCode=2 Timeout.

  - id: test-remote-failed
    title: A test could not fetch from {{host}}
    class: infra
    general: true
    # The test may have a fault besides, or provoke the error.
    retest: false
    advice: If the host answers now, run the job again. A test that has its own copy of the data does not depend on it.
    match:
      all:
        - test: '\S'
        - any:
            - output:
                - 'HTTPError: (?:429 Client|50[0234] Server) Error: .* for url: https://(?P<host>[\w.-]+\.[a-z]+)/'
                - 'HTTPSConnectionPool\(host=.(?P<host>[\w.-]+\.[a-z]+)., port=443\): (?:Read timed out|Max retries exceeded .*(?:Timeout|timed out|too many 5))'
                - '(?:[Ee]rror|[Ff]ailed)\b.*https://(?P<host>[\w.-]+\.[a-z]+)/\S* (?:status(?: code)?:? (?:429|50[0234])\b|net/http: TLS handshake timeout)'
                - 'Server returned HTTP response code: (?:429|50[0234]) for URL: https://(?P<host>[\w.-]+\.[a-z]+)/'
            # A model hub also turns away runners that share a busy address.
            - output:
                - '(?:[Ee]rror|[Ff]ailed)\b.*https://(?P<host>huggingface\.co)/\S* status code 403\b'
                - 'couldn.t connect to .https://(?P<host>huggingface\.co)'
        - not:
            output:
              - '(?:https://|host=.)[\w.-]*(?:\.apps\.|api\.ci-op-|\.nip\.io|example\.com|\.(?:local|svc|test|invalid|internal|localhost)\b)'
              - 'AssertionError'
              - '\b[Mm]ock'
    examples:
      - log: |
          FAIL: test_load (tests.DataTest)
          requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://data.example.org/prices.csv
      - log: |
          ERROR: test_load (tests.data.DataTest)
          ReadTimeout: HTTPSConnectionPool(host='data.example.org', port=443): Read timed out.
      - log: |
          ---- loads stdout ----
          request error: https://data.example.org/prices.csv: status code 502
      - log: |
          DataTest > loads() FAILED
              java.io.IOException: Server returned HTTP response code: 504 for URL: https://data.example.org/prices.csv
      - log: |
          ---- loads stdout ----
          request error: https://huggingface.co/shop/model/resolve/main/config.json: status code 403
      - log: |
          ERROR: test_load (tests.data.DataTest)
          OSError: We couldn't connect to 'https://huggingface.co' to load this file
      - matches: false
        log: |
          ---- loads stdout ----
          request error: https://shop.test/prices.csv: status code 502
      - matches: false
        log: |
          FAIL: test_load (tests.DataTest)
          requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://data.example.org/prices.csv
          AssertionError: 1 != 3
      - matches: false
        log: |
          ERROR: test_load (tests.data.DataTest)
            File "/usr/lib/python3.12/unittest/mock.py", line 1100, in _execute_mock_call
          requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://data.example.org/prices.csv

  # A wrong name or version is answered with "not found", and these are other answers.
  - id: download-blocked
    title: A download server or a package index failed, for a reason that may last
    class: infra
    general: true
    last_resort: true
    retest: false
    advice: See whether the server answers now, and then run the job again. If it is gone, or closed to this runner, use another.
    match:
      all:
        - any:
            - all:
                - regex:
                    - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t|not be) download'
                    - '(?:[Ff]ailed to|[Uu]nable to|[Cc]ould ?n.t) (?:fetch|retrieve)\b.*\b(?:https://|packages?\b|providers?\b)'
                - regex:
                    - '(?:[Cc]ould ?n.t|[Ff]ailed to|[Uu]nable to) connect\b'
                    - '(?:client error \(Connect\)|AggregateError|[Nn]etwork is unreachable|ENETUNREACH)'
                    - '(?:HTTP/2 400|\b421 +Misdirected|[Rr]ead-only mode|temporarily disabled)'
              within: 6
            # An index or a list of checksums, which no version is part of.
            - regex:
                - 'Cannot download repomd\.xml: .*All mirrors were tried'
                - 'repomd\.xml does not match metalink'
                - 'audit endpoint returned an error'
                - 'Mix could not download metadata at '
                - 'could not get texlive\.tlpdb from'
                - 'tlmgr: (?:Remote database \(revision|signature verification error of)'
                - 'Failed to retrieve information about .* from remote source'
                - 'Failed to download (?:https://formulae\.brew\.sh/api/|checksum for the file \S+\.7z)'
        # A server of the job's own, a refusal, or a name that may be mistyped.
        - not: {cause_line: true, output: 'https?://(?:[\w-]+[:/]|(?:10|127|172|192\.168)\.\d)'}
        - not:
            output:
              - 'connect to (?:[\w-]+ port |(?:10|127|172|192\.168)\.\d)'
              - '(?:[Ss]tatus code|returned error|HTTP [Ee]rror|indicate success|discovery document):? 4(?:0[134]|10)\b'
              - '(?:401 +Unauthorized|403 +Forbidden|404 +Not Found)'
              - '(?:[Cc]ould ?n.t resolve host|no such host|Name or service not known|failed to lookup address|ENOTFOUND)'
              - '(?:peer certificate|certificate (?:verify|problem|has expired|signed by))'
    examples:
      - log: |
          error: failed to download left
            Couldn't connect to server
      - log: |
          error: Failed to fetch: `https://packages.example/left/`
            Caused by: client error (Connect)
      - log: 'E: Failed to fetch https://packages.example/dists/noble/InRelease  421  Misdirected Request'
      - log: 'Error: Failed to download metadata for repo ''base'': Cannot download repomd.xml: Cannot download repodata/repomd.xml: All mirrors were tried'
      - log: 'https://mirror.example/repodata/repomd.xml: [Errno -1] repomd.xml does not match metalink for epel'
      - log: 'npm error audit endpoint returned an error'
      - log: 'Could not install Hex because Mix could not download metadata at https://packages.example/installs/hex-1.x.csv.'
      - log: 'tlmgr: TLPDB::from_file could not get texlive.tlpdb from: https://mirror.example/tlpkg/texlive.tlpdb'
      - log: 'tlmgr: Remote database (revision 70001 of the texlive-scripts package)'
      - log: 'shop.csproj : error NU1301: Failed to retrieve information about ''Left'' from remote source ''https://packages.example/left/index.json''.'
      - log: 'ERROR   : Failed to download checksum for the file ''6.9.0-qtsvg.7z'' from mirrors ''[''https://mirror.example/'']'
      - {matches: false, log: 'error: failed to download left'}
      - {matches: false, log: 'error: failed to download left: Couldn''t connect to localhost port 8080'}
      - matches: false
        log: |2
            - Status code: 404 for https://mirror.example/repodata/repomd.xml
          Error: Cannot download repomd.xml: Cannot download repodata/repomd.xml: All mirrors were tried
      - matches: false
        log: |2
            - Curl error (6): Couldn't resolve host name for https://mirorr.example/repodata/repomd.xml
          Error: Cannot download repomd.xml: Cannot download repodata/repomd.xml: All mirrors were tried
      - matches: false
        log: |
          error: failed to download left: could not connect to
          registry.example: failed to request discovery document: 401
          Unauthorized
      - matches: false
        log: |
          error: Failed to fetch: `https://packages.example/left/`
            Caused by: client error (Connect)
            Caused by: invalid peer certificate: UnknownIssuer
      - {matches: false, log: 'error: failed to download left: Failed to connect to minio port 9001'}
      - matches: false
        log: |
          E: Failed to fetch https://packages.example/left.deb  404  Not Found
          E: Unable to connect to mirror.example:443
      - {matches: false, log: 'error: failed to download http://127.0.0.1:4873/left: Couldn''t connect to server'}

  - id: proxy-unreachable
    title: The job's HTTP proxy did not answer
    class: infra
    general: true
    retest: false
    advice: Check HTTPS_PROXY in the job's environment. If it is right, run the job again.
    match:
      regex:
        - 'proxyconnect tcp: dial tcp \S+ (?:connect: connection refused|i/o timeout)'
        - 'ProxyError\(.(?:Cannot|Unable to) connect to proxy'
    examples:
      - log: 'Get "https://packages.example/left.zip": proxyconnect tcp: dial tcp 192.0.2.7:3128: connect: connection refused'
      - log: "ERROR: Could not install packages due to an OSError: ProxyError('Cannot connect to proxy.')"
      - {matches: false, log: 'Get "http://localhost/": dial tcp 127.0.0.1:80: connect: connection refused'}

  - id: tls-certificate-expired
    title: A server's certificate has expired
    class: infra
    general: true
    retest: false
    advice: Nothing changes until it is renewed. Tell the server's owners, or update the job's CA bundle.
    match:
      regex:
        - 'curl: \(60\).*'
        - 'unable to access.*'
        - 'Error response from daemon.*'
        - 'npm (?:ERR!|error).*'
      followed_by:
        - 'certificate has expired'
        - 'CERT_HAS_EXPIRED'
    examples:
      - log: 'curl: (60) SSL certificate problem: certificate has expired'
      - log: "fatal: unable to access 'https://git.example/shop/cart/': SSL certificate problem: certificate has expired"
      - log: 'Error response from daemon: Get "https://registry.example/v2/": x509: certificate has expired or is not yet valid'
      - log: 'npm error code CERT_HAS_EXPIRED'
      - {matches: false, log: 'curl: (35) OpenSSL SSL_connect: Connection reset by peer'}

  - id: github-api-limited
    title: GitHub's API was rate limited or unavailable
    class: infra
    general: true
    advice: It clears by itself. Requests that carry a token get a higher limit.
    match:
      regex:
        - 'API rate limit (?:already )?exceeded for'
        - 'exceeded a secondary rate limit'
        - 'rate limit for github api has been reached'
        - 'HTTP Error 403: rate limit exceeded'
        - '403 Client Error: rate limit exceeded'
        - 'api\.github\.com/\S+ 50[0234] '
        - 'HTTP 50[0234]: .*\(https://api\.github\.com'
        - 'We couldn.t respond to your request in time'
        - '^gh: .*\(HTTP 50[0234]\)'
        - '^gh: HTTP 50[0234]'
        - 'Something went wrong while executing your query\. This may be the result of a timeout'
        - '^non-200 OK status code: 50[0234] .* body: "'
        - 'HttpError\]?: (?:Server Error|Bad Gateway|Service Unavailable)$'
        - 'No server is currently available to service your request'
        - 'Github rate-limiter failed the request'
        - 'Tokenless has reached GitHub rate limit'
        - 'Failed to create deployment \(status: 5\d\d\)'
        - 'HttpError\]?: (?:other side closed|read ECONNRESET|socket hang up|Connect Timeout)'
        - '<title>Unicorn! '
    examples:
      - log: 'Error: API rate limit exceeded for 192.0.2.7.'
      - log: 'gh: Bad Gateway (HTTP 502)'
      - log: 'Error: You have exceeded a secondary rate limit. Please wait a few minutes before you try again.'
      - log: 'urllib.error.HTTPError: HTTP Error 403: rate limit exceeded'
      - log: 'requests.exceptions.HTTPError: 403 Client Error: rate limit exceeded for url: https://api.github.com/repos/shop/cart'
      - log: 'Error: GET https://api.github.com/repos/shop/cart/releases/latest: 502 Server Error []'
      - log: 'HTTP 502: Server Error (https://api.github.com/graphql)'
      - log: "Error: We couldn't respond to your request in time. Sorry about that."
      - log: 'gh: HTTP 502'
      - log: '##[error]Unhandled error: HttpError: Server Error'
      - log: 'Error: No server is currently available to service your request.'
      - {matches: false, log: 'Error: Resource not accessible by integration'}
      - log: 'error - Commit creating failed: {"detail":"Tokenless has reached GitHub rate limit."}'
      - log: '##[error]Failed to create deployment (status: 500) with build version 4c3f9d5.'
      - log: 'Error: HttpError: other side closed'
      - log: '##[error]Unhandled error: HttpError: <title>Unicorn! &middot; GitHub</title>'
      - log: 'Github rate-limiter failed the request. Either authenticate or wait a couple of minutes.'
      - log: 'Error: failed to read the release: rate limit for github api has been reached.'
      - log: 'non-200 OK status code: 502 Bad Gateway body: ""'
      - log: 'GraphQL: Something went wrong while executing your query. This may be the result of a timeout, or it could be a GitHub bug.'
