# Java, Kotlin and Scala: Maven, Gradle, compilers, linters and tests. The examples
# are composed.
version: 1
rules:
  - id: jvm-download
    title: Maven or Gradle could not download a dependency
    class: infra
    general: true
    advice: The repository or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - regex:
                - '^\s*'
                - 'ERROR\].*'
                - 'FATAL\].*'
                - 'Error: .*'
                - '##\[error\].*'
                - 'Failed to execute goal.*'
                - 'Could not resolve dependencies.*'
                - 'Non-resolvable .*'
                - '^\W*Failed to (?:read artifact descriptor|collect dependencies).*'
                - 'Caused by: .*'
              followed_by:
                - 'Could not transfer (?:artifact|metadata)'
                - 'Failed to transfer file'
            - regex:
                - 'Could not (?:GET|HEAD|get resource) .https?://'
                - 'org\.gradle\.wrapper\.(?:Download|Install)'
                - 'org\.apache\.maven\.wrapper\.'
                - 'download error: Caught '
        - regex:
            - 'Connection reset'
            - '(?:Connection|[Cc]onnect|Read) timed out'
            - '(?:[Ss]tatus(?: code)?|[Rr]eturn code is|response code):? (?:429|50[0234])'
            - '\b50[0234] (?:Bad Gateway|Service Unavailable|Gateway Time)'
            - 'Premature end of'
            - 'Remote host (?:terminated|closed)'
            - 'failed to respond'
            - 'peer shut down incorrectly'
            - 'Temporary failure in name'
            - 'Network is unreachable'
            - 'Unexpected end of file from server'
            - 'failed: timeout'
            - 'Transfer failed for \S+ (?:429|50[0234]) '
            - 'zip END header not found'
        - not:
            output:
              - 'PKIX path'
              - 'Could not (?:GET|HEAD) .https?://(?:localhost|127\.0\.0\.1)'
      within: 20
    examples:
      - log: '[ERROR] Failed to execute goal on project cart: Could not transfer artifact org.example:left:jar:1.0 from/to central: Connection reset'
      - log: 'Could not transfer metadata org.example:left/maven-metadata.xml from/to central: Read timed out'
      - log: '[FATAL] Non-resolvable parent POM for org.example:cart:1.0: Could not transfer artifact org.example:parent:pom:1.0 from/to central: status code: 503'
      - log: 'Error:  Plugin org.example:left:1.0 could not be resolved: Failed to transfer file: https://packages.example/left-1.0.pom. Return code is: 502'
      - log: '##[error]Could not transfer artifact org.example:left:jar:1.0 from/to central: 502 Bad Gateway'
      - log: '[ERROR] Could not resolve dependencies for project cart: Could not transfer artifact org.example:left:jar:1.0: Premature end of Content-Length delimited message body'
      - log: 'Failed to read artifact descriptor for org.example:left:jar:1.0: Could not transfer artifact org.example:left:pom:1.0: packages.example:443 failed to respond'
      - log: 'Caused by: org.eclipse.aether.transfer.ArtifactTransferException: Could not transfer artifact org.example:left:jar:1.0: Network is unreachable'
      - log: |
          > Could not GET 'https://packages.example/org/example/left/1.0/left-1.0.pom'.
             > Remote host terminated the handshake
      - log: |
          > Could not HEAD 'https://packages.example/org/example/left/1.0/left-1.0.pom'.
             > SSL peer shut down incorrectly
      - log: |
          > Could not GET 'https://packages.example/org/example/left/1.0/left-1.0.pom'.
             > packages.example: Temporary failure in name resolution
      - log: |
          Exception in thread "main" java.io.IOException: Downloading from https://downloads.example/gradle-8.7-bin.zip failed: timeout (10000ms)
              at org.gradle.wrapper.Download.downloadInternal(Download.java:110)
      - log: |
          Exception in thread "main" java.net.SocketException: Unexpected end of file from server
              at org.apache.maven.wrapper.DefaultDownloader.download(DefaultDownloader.java:73)
      - log: '[error]   download error: Caught java.net.SocketException (Connection reset) while downloading https://packages.example/left-1.0.pom'
      - {matches: false, log: '[ERROR] Failed to execute goal on project cart: Could not transfer artifact org.example:left:jar:1.0 from/to internal: status code: 401'}
      - matches: false
        log: |
          > Could not GET 'https://packages.example/org/example/left/1.0/left-1.0.pom'.
             > Remote host terminated the handshake
             > PKIX path building failed: unable to find valid certification path to requested target
      - matches: false
        log: |
          > Could not GET 'http://localhost:8081/org/example/left/1.0/left-1.0.pom'.
             > Connection reset
      - log: |
          Exception in thread "main" java.util.zip.ZipException: zip END header not found
          	at org.gradle.wrapper.Install.unzip(Install.java:239)
      - log: '[ERROR] Could not transfer artifact org.shop:cart:jar:1.0 from/to shop (https://maven.example): Transfer failed for https://maven.example/cart-1.0.jar 503 first byte timeout'

  - id: jvm-central-refused
    title: Maven Central turned the runner away
    class: infra
    general: true
    advice: Central needs no account, and blocks addresses that are busy, as shared runners' are. Run the job again, and cache the dependencies.
    match:
      all:
        - regex: '(?:Could not (?:GET|HEAD|get resource) .|from/to \S+ \()https://(?:repo1\.maven|repo\.maven\.apache)\.org/'
        - regex: '(?:[Ss]tatus(?: code)?:? 403|403 Forbidden)\b'
      within: 1
    examples:
      - log: '[ERROR] Could not transfer artifact org.shop:cart:pom:1.0 from/to central (https://repo.maven.apache.org/maven2): status code: 403, reason phrase: Forbidden (403)'
      - log: "> Could not GET 'https://repo1.maven.org/maven2/org/shop/cart/1.0/cart-1.0.pom'. Received status code 403 from server: Forbidden"
      - {matches: false, log: '[ERROR] Could not transfer artifact org.shop:cart:pom:1.0 from/to shop (https://maven.example/releases): status code: 403, reason phrase: Forbidden (403)'}
      - log: |
          [ERROR] Could not transfer artifact a:left:pom:1.0 from/to central (https://repo.maven.apache.org/maven2):
          status code: 403, reason phrase: Forbidden (403)
          [ERROR] -> [Help 1]

  - id: jvm-unresolvable
    title: A Maven or Gradle dependency does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its coordinates, or add the repository that has it.
    match:
      regex:
        - '(?:Could not resolve dependencies|could not be resolved).*(?:Could not find artifact|Failure to find|was not found in)'
        - '^Could not find artifact \S+ in '
        - '> Could not find [\w.-]+:[\w.-]+:'
    examples:
      - log: '[ERROR] Could not resolve dependencies for project cart: Could not find artifact org.example:left:jar:9.0 in central'
      - log: 'Could not find artifact org.example:left:jar:9.0 in central (https://packages.example/maven2)'
      - log: '   > Could not find org.example:left:9.0.'
      - {matches: false, log: '[ERROR] Could not resolve dependencies for project cart: Could not transfer artifact org.example:left:jar:1.0: Connection reset'}

  - id: jvm-compile
    title: Java, Kotlin or Scala code does not compile
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match:
      any:
        # Some javac errors, and those of code that a test compiles, do not stop the build.
        - all:
            - regex:
                - '(?:ERROR\]|Error:) +\S+\.(?:java|kt):\[\d+,\d+\] '
                - '\.java:\d+: error: '
                - '\be: \S+\.kts?:[ \d]'
            - not: {output: 'BUILD SUCCESS'}
        - regex:
            - 'error: cannot find symbol$'
            - 'COMPILATION ERROR :'
            - 'Compilation failed; see the compiler'
            - '\[error\] .* Compilation failed$'
            - 'on project \S+ Compilation failure'
    examples:
      - log: '[ERROR] /src/Cart.java:[12,9] cannot find symbol'
      - log: '/src/Cart.java:12: error: cannot find symbol'
      - log: "e: file:///src/Cart.kt:12:9 Unresolved reference 'totl'."
      - log: '[ERROR] COMPILATION ERROR :'
      - log: '> Compilation failed; see the compiler error output for details.'
      - log: '[error] (Compile / compileIncremental) Compilation failed'
      - log: '[ERROR] Failed to execute goal compiler:compile (default-compile) on project cart: Compilation failure'
      - {matches: false, log: '[WARNING] /src/Cart.java:[12,9] total() has been deprecated'}
      - matches: false
        log: |
          /tmp/fixture/Broken.java:3: error: ';' expected
          [INFO] BUILD SUCCESS

  - id: jvm-lint
    title: A JVM linter or formatter found problems
    class: code
    general: true
    tags: [lint]
    advice: Run the same goal or task locally, fix what it lists, and push.
    match:
      regex:
        - 'Failed binary compatibility check'
        - 'You have [1-9]\d* (?:Checkstyle|PMD) violation'
        - 'Failed during checkstyle execution: There'
        - '> (?:Checkstyle|\d+ PMD) rule violations were found'
        - 'The following files had format violations'
        - 'Too many files with unapproved license'
        - 'failed with \d+ bugs and'
        - 'Lint found (?:\d+ )?errors'
        - 'Formatting violations found in'
        - 'Analysis failed with \d+ weighted issues'
    examples:
      - log: '[ERROR] Failed to execute goal checkstyle:check on project cart: You have 2 Checkstyle violations.'
      - log: '[error] (mimaReportBinaryIssues) Failed binary compatibility check against org.example:cart_2.13:1.0.0! Found 2 potential problems'
      - log: '[ERROR] Failed to execute goal checkstyle:check on project cart: Failed during checkstyle execution: There are 2 errors reported by Checkstyle'
      - log: '> Checkstyle rule violations were found. See the report at: file:///src/build/reports/checkstyle/main.html'
      - log: '> The following files had format violations:'
      - log: '[ERROR] Failed to execute goal apache-rat:check on project cart: Too many files with unapproved license: 1'
      - log: '[ERROR] Failed to execute goal spotbugs:check on project cart: failed with 2 bugs and 0 errors'
      - log: '> Lint found errors in the project; aborting build.'
      - log: '> Formatting violations found in the following files:'
      - log: '> Analysis failed with 2 weighted issues.'
      - {matches: false, log: '[INFO] You have 0 Checkstyle violations.'}

  - id: jvm-test-failed
    title: A JVM test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      regex:
        - 'java\.lang\.AssertionError(?::| at|$)'
        # After a backslash these are PHPUnit's.
        - '(?:^|[^\\])AssertionFailedError'
        - '(?:^|[^\\])ComparisonFailure'
        - 'There were failing tests\. See the'
        - '^\S+ > .+ FAILED$'
        - 'Tests run: \d+, Failures: [1-9]'
        - '<<< FAILURE!$'
        - 'expected: ?<.*> but was: ?<'
        - '\*\*\* FAILED \*\*\*'
        - '^\s*java\.lang\.(?:NullPointer|ClassCast|\w*IndexOutOfBounds)Exception'
        - '^\s*java\.lang\.NoSuchMethodError'
    examples:
      - log: 'org.opentest4j.AssertionFailedError: expected: <4> but was: <3>'
      - log: 'java.lang.AssertionError: expected [4] but found [3]'
      - log: '> There were failing tests. See the report at: file:///src/build/reports/tests/test/index.html'
      - log: 'CartTest > addsAnItem() FAILED'
      - log: '[ERROR] Tests run: 12, Failures: 1, Errors: 0, Skipped: 0'
      - log: 'org.junit.ComparisonFailure: expected:<[four]> but was:<[three]>'
      - log: '[ERROR] org.example.CartTest.addsAnItem -- Time elapsed: 0.012 s <<< FAILURE!'
      - log: '[info] - should add an item *** FAILED ***'
      - log: 'java.lang.NullPointerException: Cannot invoke "Item.price()" because "item" is null'
      - log: "java.lang.NoSuchMethodError: 'int org.example.Left.pad(java.lang.String)'"
      - {matches: false, log: 'Tests run: 12, Failures: 0, Errors: 0, Skipped: 0'}
      - {matches: false, log: 'Tests run: 12, Failures: 0, Errors: 1, Skipped: 0'}
      - {matches: false, log: 'PHPUnit\Framework\AssertionFailedError: the cart is empty'}

  - id: jvm-out-of-memory
    title: The JVM ran out of memory
    class: infra
    general: true
    retest: false
    advice: A fresh machine has the same limit. Raise -Xmx, or see whether the change needs more than before.
    match:
      output:
        - 'ERROR\] (?:Java heap space|GC overhead limit exceeded|Metaspace)'
        - '^> (?:Java heap space|GC overhead limit exceeded|Metaspace)$'
    examples:
      - log: '[ERROR] Java heap space -> [Help 1]'
      - log: '> Metaspace'
      - {matches: false, log: '[INFO] Java heap space: 2 GB'}
