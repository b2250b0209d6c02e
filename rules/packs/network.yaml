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
            - regex: 'getaddrinfo EAI_AGAIN [\w-]+\.[\w.-]+|^(?:#\d+ [\d.]+)?\s*Temporary failure resolving .[\w-]+\.|dns error: failed to lookup address information: (?:Try again|Temporary failure)|lookup [\w-]+\.[\w.-]+(?: on \S+)?: (?:read udp \S+ (?:i/o timeout|read: connection refused)|server misbehaving|i/o timeout|[Tt]emporary failure in name resolution)'
            - regex: '(?:[\w-]+\.(?:com|org|io|net|dev)\b|urlopen error).*Temporary failure in name resolution'
            - regex: 'Could not resolve(?: host)?:? [\w-]+\.[\w.-]+\W+(?:Temporary failure in name|Could not contact DNS servers|Timeout while contacting DNS)|Resolving [\w-]+\.\S+ .*failed: Temporary failure in name'
        - not: {output: '(?:lookup|EAI_AGAIN|resolve host:?) \S+\.(?:local|svc|test|invalid|internal|localhost)\b|lookup api(?:-int)?\.ci-op-|lookup \S+\.apps\.|Degraded is True|Available is False'}
    examples:
      - log: 'Error: getaddrinfo EAI_AGAIN downloads.example.org'
      - {matches: false, log: 'Error: getaddrinfo EAI_AGAIN postgres'}
      - {matches: false, log: 'dial tcp: lookup web.shop.svc on 10.96.0.10:53: server misbehaving'}
      - {matches: false, log: 'W: Failed to fetch http://mirror.example/InRelease  Temporary failure resolving ''mirror.example'''}
      - log: 'curl: (6) Could not resolve host: tools.example (Timeout while contacting DNS servers)'
      - {matches: false, log: 'curl: (6) Could not resolve host: tools.example'}
      - {matches: false, log: 'Cluster operator insights Degraded is True with UploadFailed: lookup upload.example.org on 172.30.0.10:53: server misbehaving'}

  - id: dns-known-host
    title: DNS did not find {{host}}, which does exist
    class: infra
    general: true
    advice: The resolver failed. Run the job again.
    match:
      regex: '(?:(?:Could not|Couldn.t|[Uu]nable to) resolve host(?:name| address)?:? \W?|ENOTFOUND |UnknownHostException: |dial tcp: lookup |(?:Name or service not known|No such host is known\.|nodename nor servname provided, or not known) \()(?P<host>(?:api\.|codeload\.)?github\.com|[\w.-]+\.githubusercontent\.com|gitlab\.com|(?:storage|www|oauth2|compute)\.googleapis\.com|\w+\.googlesource\.com|(?:ec2|s3|sts|iam|route53)\.(?:[\w-]+\.)?amazonaws\.com|management\.azure\.com|login\.microsoftonline\.com|productionresults\w+\.blob\.core\.windows\.net|get\.helm\.sh|go\.dev|nodejs\.org|sh\.rustup\.rs|releases\.hashicorp\.com|dl\.k8s\.io|dl\.google\.com|mirror\.openshift\.com)(?:[^\w.-]|$)'
    examples:
      - log: "fatal: unable to access 'https://github.com/shop/cart/': Could not resolve host: github.com"
      - {matches: false, log: 'curl: (6) Could not resolve host: gihtub.example'}

  - id: download-failed
    title: A download broke off, or its server failed
    class: infra
    general: true
    advice: Run the job again. To ride out the next one, have the download retry.
    match:
      all:
        - any:
            - regex: 'curl: \((?:18|92|16)\) |curl: \(22\) The requested URL returned error: (?:429|5\d\d)|curl: \((?:7|28)\) Failed (?:to )?connect to [\w.-]+\.[a-z]+(?: port |:)443|curl: \(28\) (?:SSL connection timeout|Resolving timed out)|curl: \(28\) Operation (?:too slow|timed out after \d+ milliseconds with [1-9]\d* out of)|curl: \(35\) .*(?:reset by peer|SSL_ERROR_SYSCALL|unexpected eof|was reset)|curl: \(56\) .*(?:SSL_read|GnuTLS recv|returned error: (?:429|5\d\d))'
            - regex: ' ERROR (?:429|50[0234]): [A-Z]|Unable to establish SSL connection|urllib\.error\.HTTPError: HTTP Error (?:429|50[0234])|urllib\.error\.ContentTooShortError|urlopen error \[Errno 110\]'
            - regex: '(?:[Ee]rror (?:downloading|fetching https)|[Ff]ailed to download|(?:[Ff]ailed to|[Uu]nable to|[Cc]ould not) (?:fetch|retrieve|load) (?:\w+ from )?\W?https://|Download from|[Uu]nable to download|[Cc]ould not download|download failed|Error while installing \S+ v|There was an error running the uploader|failed to fetch Terraform Variables).*(?:\b50[234] - [BSG]|\b50[0234] (?:Internal|Bad|Service|Gateway)|bad response [A-Za-z -]+ (?:429|50[0234])\b|GET returned (?:429|50[0234])|(?:status|code|HTTP)\W{1,3}(?:429|50[0234])\b|429 Too Many|[Cc]onnection (?:reset|timed out)|(?:Read|[Cc]onnect|[Oo]peration) timed out|i/o timeout|unexpected EOF|Premature EOF|TLS handshake timeout|Client\.Timeout exceeded|Net::(?:Open|Read)Timeout|Timeout was reached|ECONNRESET|ETIMEDOUT|socket hang up)'
            - sequence: [{regex: 'Connecting to \S+\.[a-z]+ .*:(?:443|80)\.\.\. failed: (?:Connection timed out|Network is unreachable)|Read error .*\(Connection (?:reset|timed out)'}, {regex: '^Giving up\.|exit code:? 4\b'}]
              within: 4
            - all:
                - regex: 'The Cypress App could not be downloaded|Failed to (?:install browsers|set up [Cc]hrom)|Failed to download (?:Chrom|Firefox|Webkit)'
                - regex: 'Error: .*(?:ECONNRESET|ETIMEDOUT|socket hang up|timed out after \d+ms|server returned code 5\d\d)'
              within: 15
            - sequence: [{regex: 'error: downloading \S+ failed'}, {regex: 'status_code: (?:7|18|28|35|52|56|92)$|returned error: (?:429|50[0234])'}]
              within: 30
            - regex: 'Invoke-(?:WebRequest|RestMethod) ?: .*(?:success: (?:429|50[234])|forcibly closed)'
            - sequence: [{regex: 'curl: \((?:28|52|56)\) '}, {regex: 'gzip: stdin: unexpected end of file|tar: Unexpected EOF|tar: Child returned status'}]
              within: 4
        - not: {output: '(?:curl|wget) (?:.* )?\W?(?:localhost[:/]|127\.0\.0\.1[:/]|\S+\.svc[.:/]|http://[\w-]+[:/])|://localhost[:/]|://127\.0\.0\.1[:/]|\.svc[:/]|\.svc\.cluster|W: Failed to fetch'}
        - not: {step: 'localhost|127\.0\.0\.1|(?i:health|smoke)'}
        # The script went on, and nothing ties the file to the download.
        - not: {sequence: [{contains: 'curl: ('}, {regex: '^(?:cp|mv|ln|ls|rm|mkdir): cannot (?:stat|create|access|remove|move) '}]}
    examples:
      - log: 'curl: (22) The requested URL returned error: 503'
      - {matches: false, log: 'curl: (22) The requested URL returned error: 404'}
      - matches: false
        log: |
          ##[group]Run curl -f http://localhost:8080/
          ##[endgroup]
          curl: (22) The requested URL returned error: 503
          ##[error]Process completed with exit code 22.
      - {matches: false, log: 'curl: (7) Failed to connect to localhost port 8080: Connection refused'}
      - log: 'Could not fetch specs from https://packages.example/ due to underlying error <Net::OpenTimeout: execution expired>'
      - matches: false
        log: |
          curl: (22) The requested URL returned error: 502
          cp: cannot stat 'dist/cart': No such file or directory
      - log: 'Could not fetch specs from https://packages.example/ due to underlying error <bad response Bad Gateway 502>'

  - id: remote-host-unreachable
    title: The connection to {{host}} failed
    class: infra
    general: true
    advice: The host or the way to it failed. Run the job again.
    match:
      # A public name on the standard port, which rules out the servers under test.
      all:
        - any:
            - regex: '(?:Get|Head|Post|Put) \\?"?https://(?P<host>[\w.-]+\.[a-z]+)[/"\\]\S* (?:net/http: TLS handshake timeout|net/http: timeout awaiting response headers|(?:context deadline exceeded|net/http: request canceled[\w ]*) \(Client\.Timeout|stream error: .*INTERNAL_ERROR|http2: (?:server sent GOAWAY|client connection lost)|dial tcp: i/o timeout|(?:dial|read) tcp \S+:443: (?:i/o timeout|read: connection (?:reset by peer|timed out)|connect: connection timed out)|(?:unexpected )?EOF)'
            - regex: 'HTTPSConnectionPool\(host=.(?P<host>[\w.-]+\.[a-z]+)., port=443\): (?:Read timed out|Max retries exceeded .*(?:ConnectTimeoutError|Network is unreachable|Connection timed out|ReadTimeoutError|too many 50\d|Connection reset by peer))'
            - regex: 'HTTPError: (?:429 Client|50[0234] Server) Error: .* for url: https://(?P<host>[\w.-]+\.[a-z]+)/'
            - regex: 'failed to fetch https://(?P<host>[\w.-]+)/\S+ : (?:429|50[0234]) '
        - not: {output: '(?:https://|host=.)[\w.-]*(?:\.apps\.|\.nip\.io|example\.com|\.(?:local|svc|test|invalid|internal|localhost)\b)'}
        - not: {output: '/(?:healthz?|readyz|livez)\\?"|//api\.ci-op-|DID NOT RAISE|Degraded is True|Available is False'}
    examples:
      - log: 'Error: Get "https://charts.example.org/index.yaml": net/http: TLS handshake timeout'
      - {matches: false, log: 'Error: Get "https://127.0.0.1:6443/version": net/http: TLS handshake timeout'}
      - {matches: false, log: 'Get "https://shop.example.org/healthz": EOF'}
      - {matches: false, log: 'Cluster operator insights Degraded is True with UploadFailed: Post "https://upload.example.org/v1": net/http: TLS handshake timeout'}

  - id: tls-certificate-expired
    title: A server's certificate has expired
    class: infra
    general: true
    retest: false
    advice: Nothing changes until it is renewed. Tell the server's owners, or update the job's CA bundle.
    match: {regex: '(?:curl: \(60\)|unable to access|Error response from daemon|npm (?:ERR!|error)).*(?:certificate has expired|CERT_HAS_EXPIRED)'}
    examples:
      - log: 'curl: (60) SSL certificate problem: certificate has expired'
      - {matches: false, log: 'curl: (35) OpenSSL SSL_connect: Connection reset by peer'}

  - id: github-api-limited
    title: GitHub's API was rate limited or unavailable
    class: infra
    general: true
    advice: It clears by itself. Requests that carry a token get a higher limit.
    match: {regex: 'API rate limit (?:already )?exceeded for|exceeded a secondary rate limit|HTTP Error 403: rate limit exceeded|403 Client Error: rate limit exceeded|api\.github\.com/\S+ 50[0234] |HTTP 50[0234]: .*\(https://api\.github\.com|We couldn.t respond to your request in time|^gh: .*\(HTTP 50[0234]\)|^gh: HTTP 50[0234]|HttpError\]?: (?:Server Error|Bad Gateway|Service Unavailable)$|No server is currently available to service your request'}
    examples:
      - log: 'Error: API rate limit exceeded for 192.0.2.7.'
      - {matches: false, log: 'Error: Resource not accessible by integration'}
      - log: 'gh: Bad Gateway (HTTP 502)'
