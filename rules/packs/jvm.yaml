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
        - regex: '(?:^\s*|(?:ERROR\]|FATAL\]|Error: |##\[error\]|Failed to execute goal|Could not resolve dependencies|Non-resolvable |^\W*Failed to (?:read artifact descriptor|collect dependencies)|Caused by: ).*)(?:Could not transfer (?:artifact|metadata)|Failed to transfer file)|Could not (?:GET|HEAD|get resource) .https?://|org\.gradle\.wrapper\.(?:Download|Install)|org\.apache\.maven\.wrapper\.|download error: Caught '
        - regex: 'Connection reset|(?:Connection|[Cc]onnect|Read) timed out|(?:[Ss]tatus(?: code)?|[Rr]eturn code is|response code):? (?:429|50[0234])|\b50[0234] (?:Bad Gateway|Service Unavailable|Gateway Time)|Premature end of|Remote host (?:terminated|closed)|failed to respond|peer shut down incorrectly|Temporary failure in name|Network is unreachable|Unexpected end of file from server|failed: timeout'
        - not: {output: 'PKIX path|Could not (?:GET|HEAD) .https?://(?:localhost|127\.0\.0\.1)'}
      within: 20
    examples:
      - log: '[ERROR] Failed to execute goal on project cart: Could not transfer artifact org.example:left:jar:1.0 from/to central: Connection reset'
      - {matches: false, log: '[ERROR] Failed to execute goal on project cart: Could not transfer artifact org.example:left:jar:1.0 from/to internal: status code: 401'}

  - id: jvm-unresolvable
    title: A Maven or Gradle dependency does not exist
    class: code
    general: true
    fallback: true
    advice: Correct its coordinates, or add the repository that has it.
    match: {regex: '(?:Could not resolve dependencies|could not be resolved).*(?:Could not find artifact|Failure to find|was not found in)|^Could not find artifact \S+ in |> Could not find [\w.-]+:[\w.-]+:'}
    examples:
      - log: '[ERROR] Could not resolve dependencies for project cart: Could not find artifact org.example:left:jar:9.0 in central'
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
            - regex: '(?:ERROR\]|Error:) +\S+\.(?:java|kt):\[\d+,\d+\] |\.java:\d+: error: |\be: \S+\.kts?:[ \d]'
            - not: {output: 'BUILD SUCCESS'}
        - regex: 'error: cannot find symbol$|COMPILATION ERROR :|Compilation failed; see the compiler|\[error\] .* Compilation failed$|on project \S+ Compilation failure'
    examples:
      - log: '[ERROR] /src/Cart.java:[12,9] cannot find symbol'
      - {matches: false, log: '[WARNING] /src/Cart.java:[12,9] total() has been deprecated'}

  - id: jvm-lint
    title: A JVM linter or formatter found problems
    class: code
    general: true
    tags: [lint]
    advice: Run the same goal or task locally, fix what it lists, and push.
    match: {regex: 'Failed binary compatibility check|You have [1-9]\d* (?:Checkstyle|PMD) violation|Failed during checkstyle execution: There|> (?:Checkstyle|\d+ PMD) rule violations were found|The following files had format violations|Too many files with unapproved license|failed with \d+ bugs and|Lint found (?:\d+ )?errors|Formatting violations found in|Analysis failed with \d+ weighted issues'}
    examples:
      - log: '[ERROR] Failed to execute goal checkstyle:check on project cart: You have 2 Checkstyle violations.'
      - {matches: false, log: '[INFO] You have 0 Checkstyle violations.'}

  - id: jvm-test-failed
    title: A JVM test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match: {regex: 'java\.lang\.AssertionError(?::| at|$)|AssertionFailedError|There were failing tests\. See the|^\S+ > .+ FAILED$|Tests run: \d+, Failures: [1-9]|ComparisonFailure|<<< FAILURE!$|expected: ?<.*> but was: ?<|\*\*\* FAILED \*\*\*|^\s*java\.lang\.(?:(?:NullPointer|ClassCast|\w*IndexOutOfBounds)Exception|NoSuchMethodError)'}
    examples:
      - log: 'org.opentest4j.AssertionFailedError: expected: <4> but was: <3>'
      - {matches: false, log: 'Tests run: 12, Failures: 0, Errors: 0, Skipped: 0'}
      - {matches: false, log: 'Tests run: 12, Failures: 0, Errors: 1, Skipped: 0'}
