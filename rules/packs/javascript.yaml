# JavaScript and TypeScript: npm, Yarn, pnpm, compilers, linters and tests. The
# examples are composed.
version: 1
rules:
  - id: npm-download
    title: A JavaScript package could not be downloaded
    class: infra
    general: true
    advice: The registry or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - regex: 'npm (?:ERR!|error) '
              followed_by:
                - '(?:code|errno) (?:ECONNRESET|ETIMEDOUT|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|EIDLETIMEOUT|EAI_AGAIN|ENETUNREACH|E429|E5\d\d)\b'
                - '(?:429|50[0234]) [A-Z]'
                - 'network request to https:\S+ failed, reason: (?:socket hang up|read ECONNRESET|connect ETIMEDOUT)'
                - 'network timeout'
                - 'network Socket timeout'
                - 'network aborted'
                - 'network socket hang up'
                - 'network read ECONNRESET'
                - '.*(?:RequestError|HTTPError): .*(?:ECONNRESET|ETIMEDOUT|socket hang up|Response code 5\d\d)'
            - regex: '(?:An unexpected error occurred: "|[Ee]rror:? )https://\S+ '
              followed_by:
                - 'ESOCKETTIMEDOUT'
                - 'ETIMEDOUT'
                - 'read ECONNRESET'
                - 'socket hang up'
                - 'unexpected end of file'
                - 'Request failed \\?"(?:429|5\d\d)'
            - regex:
                - 'YN00(?:01|35): .*(?:ECONNRESET|ETIMEDOUT|socket hang up|Timeout awaiting|aborted pending request|EAI_AGAIN|Response Code: (?:429|5\d\d))'
                - 'ERR_PNPM_FETCH_(?:429|5\d\d)'
                - '^error Error: (?:read ECONNRESET|socket hang up|connect ETIMEDOUT \S+:443)'
                - 'ERR_PNPM_META_FETCH_FAIL.*(?:ECONNRESET|Socket timeout|socket hang up|TIMEOUT|ETIMEDOUT|EAI_AGAIN)'
                - 'Error when performing the request to https:'
                - 'Server answered with HTTP (?:429|5\d\d) when performing'
                - 'ERR_SOCKET_TIMEOUT +request to https:'
                - 'FetchError: request to https:\S+\.tgz failed, reason: (?:socket hang up|read ECONNRESET|connect ETIMEDOUT)'
                - 'Invalid response body while trying to fetch https:.*(?:ECONNRESET|Socket timeout|aborted)'
                - 'gyp ERR! stack .*(?:ECONNRESET|ETIMEDOUT|socket hang up|5\d\d (?:response|status code) downloading)'
        - not:
            output:
              - 'request to https?://(?:localhost|127\.0\.0\.1)'
              - 'getaddrinfo ENOTFOUND'
              - 'CERT_HAS_EXPIRED'
              - 'SELF_SIGNED_CERT'
              - 'UNABLE_TO_(?:GET_ISSUER|VERIFY)'
    examples:
      - log: npm error code ECONNRESET
      - log: 'error An unexpected error occurred: "https://packages.example/left/-/left-1.0.0.tgz: ESOCKETTIMEDOUT".'
      - log: 'npm error 503 Service Unavailable - GET https://packages.example/left'
      - log: 'npm error network request to https://packages.example/left failed, reason: socket hang up'
      - log: 'npm ERR! network timeout at: https://packages.example/left'
      - log: 'npm ERR! network Socket timeout'
      - log: 'npm error network aborted'
      - log: 'npm ERR! network socket hang up'
      - log: 'npm error network read ECONNRESET'
      - log: 'npm error RequestError: connect ETIMEDOUT 192.0.2.7:443'
      - log: 'error An unexpected error occurred: "https://packages.example/left: ETIMEDOUT".'
      - log: 'error An unexpected error occurred: "https://packages.example/left: read ECONNRESET".'
      - log: 'error Error: https://packages.example/left: socket hang up'
      - log: 'error An unexpected error occurred: "https://packages.example/left/-/left-1.0.0.tgz: unexpected end of file".'
      - log: 'error Error: https://packages.example/left/-/left-1.0.0.tgz: Request failed "502 Bad Gateway"'
      - log: '➤ YN0001: │ RequestError: read ECONNRESET'
      - log: ' ERR_PNPM_FETCH_503  GET https://packages.example/left/-/left-1.0.0.tgz: Service Unavailable - 503'
      - log: ' ERR_PNPM_META_FETCH_FAIL  GET https://packages.example/left: request to https://packages.example/left failed, reason: Socket timeout'
      - log: 'Internal Error: Error when performing the request to https://packages.example/pnpm/-/pnpm-9.0.0.tgz'
      - log: 'Internal Error: Server answered with HTTP 503 when performing the request to https://packages.example/yarn.js'
      - log: ' ERR_SOCKET_TIMEOUT  request to https://packages.example/left/-/left-1.0.0.tgz failed, reason: Socket timeout'
      - log: 'FetchError: request to https://packages.example/left/-/left-1.0.0.tgz failed, reason: read ECONNRESET'
      - log: 'FetchError: Invalid response body while trying to fetch https://packages.example/left: aborted'
      - log: 'gyp ERR! stack Error: 503 response downloading https://downloads.example/v20.11.0/node-v20.11.0-headers.tar.gz'
      - {matches: false, log: npm error code E404}
      - matches: false
        log: |
          npm error code ECONNRESET
          npm error network request to http://localhost:4873/left failed, reason: socket hang up
      - matches: false
        log: |
          Internal Error: Error when performing the request to https://pakages.example/pnpm
          Error: getaddrinfo ENOTFOUND pakages.example
      - matches: false
        log: |
          Internal Error: Error when performing the request to https://packages.example/pnpm
            code: 'CERT_HAS_EXPIRED'
      - matches: false
        log: |
          Internal Error: Error when performing the request to https://packages.example/pnpm
            code: 'SELF_SIGNED_CERT_IN_CHAIN'
      - matches: false
        log: |
          Internal Error: Error when performing the request to https://packages.example/pnpm
            code: 'UNABLE_TO_GET_ISSUER_CERT_LOCALLY'
      - log: 'error Error: read ECONNRESET'

  - id: npm-lockfile
    title: The lock file does not match package.json
    class: code
    general: true
    tags: [lint]
    advice: Install locally, and push the updated lock file.
    match:
      regex:
        - 'can only install (?:packages when your package\.json and|with an existing)(?: package-lock\.json|$)'
        - 'Your lockfile needs to be updated'
        - 'The lockfile would have been (?:modified|created) by this install'
        - 'ERR_PNPM_OUTDATED_LOCKFILE'
        - 'ERR_PNPM_LOCKFILE_CONFIG_MISMATCH'
        - 'lockfile had changes, but lockfile is frozen'
    examples:
      - log: error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.
      - log: 'npm error `npm ci` can only install packages when your package.json and package-lock.json or npm-shrinkwrap.json are in sync.'
      - log: '➤ YN0028: │ The lockfile would have been modified by this install, which is explicitly forbidden.'
      - log: ' ERR_PNPM_OUTDATED_LOCKFILE  Cannot install with "frozen-lockfile" because pnpm-lock.yaml is not up to date with package.json'
      - log: ' ERR_PNPM_LOCKFILE_CONFIG_MISMATCH  Cannot proceed with the frozen installation.'
      - log: 'error: lockfile had changes, but lockfile is frozen'
      - {matches: false, log: success Already up-to-date.}

  - id: npm-unresolvable
    title: The JavaScript dependencies cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the names and versions in package.json.
    match:
      regex:
        - 'npm (?:ERR!|error) code (?:ERESOLVE|ETARGET|E404|EJSONPARSE|EBADENGINE)'
        - '^npm (?:ERR!|error) (?:While resolving: |Could not resolve dependency:$|Conflicting peer dependency: |notsup Required: )'
        - 'ERR_PNPM_NO_MATCHING_VERSION'
        - 'error Couldn.t find any versions for'
        - 'error \S+ The engine "node" is incompatible'
    examples:
      - log: npm error code ERESOLVE
      - log: 'npm error Conflicting peer dependency: left@2.0.0'
      - log: ' ERR_PNPM_NO_MATCHING_VERSION  No matching version found for left@^9.0.0'
      - log: 'error Couldn''t find any versions for "left" that matches "^9.0.0"'
      - log: 'error left@2.0.0: The engine "node" is incompatible with this module. Expected version ">=22". Got "20.11.0"'
      - {matches: false, log: npm warn ERESOLVE overriding peer dependency}
      - log: 'npm error While resolving: shop@1.0.0'

  - id: javascript-compile
    title: JavaScript or TypeScript does not compile
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match:
      regex:
        - '\berror TS\d{4,5}: '
        - '\[tsl\] ERROR in '
        - '^\s*Type error: '
        - 'Module not found: (?:Error: )?Can.t resolve'
        - 'Rollup failed to resolve import'
        - '^\s*SyntaxError: Unexpected (?:token .[^<]{1,12}$|identifier|reserved word)'
        - '^\s*SyntaxError: Cannot use import statement'
        - '^\s*SyntaxError: The requested module '
        - 'SassError: '
        - '^Error: Invalid CSS after'
        - '^Error: Undefined (?:variable|mixin)'
        - '^Error: Inconsistent indentation'
        - '^Error: Illegal nesting'
        - 'Module parse failed: Unexpected'
        - 'Build failed with \d+ errors?:'
    examples:
      - log: "src/cart.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'."
      - log: '[tsl] ERROR in /src/cart.ts(12,5)'
      - log: "Type error: Property 'totl' does not exist on type 'Cart'."
      - log: "Module not found: Error: Can't resolve './totl' in '/src'"
      - log: '[vite]: Rollup failed to resolve import "left" from "/src/cart.js".'
      - log: "SyntaxError: Unexpected token '}'"
      - log: 'SyntaxError: Cannot use import statement outside a module'
      - log: "SyntaxError: The requested module './cart.js' does not provide an export named 'totl'"
      - log: 'SassError: Undefined variable.'
      - log: 'Error: Invalid CSS after "  color: red": expected "}", was "margin: 0;"'
      - log: 'Error: Undefined mixin.'
      - log: 'Error: Inconsistent indentation: 3 spaces were used for indentation, but the rest of the document was indented using 2 spaces.'
      - log: 'Error: Illegal nesting: Only properties may be nested beneath properties.'
      - log: 'Module parse failed: Unexpected token (12:5)'
      - log: 'Error: Build failed with 1 error:'
      - {matches: false, log: Found 0 errors. Watching for file changes.}

  - id: javascript-lint
    title: A JavaScript linter or formatter found problems
    class: code
    general: true
    tags: [lint]
    advice: Run the linter locally, with --fix or --write where it can, and push.
    match:
      regex:
        - '\d+ problems? \([1-9]\d* errors?, \d+ warnings?\)'
        - '^\s*✖ +\d+:\d+ +\S'
        - '^\s+\d+:\d+ +✖ +\S'
        - 'Some errors were emitted while running checks'
        - 'ESLint found too many warnings'
        - '^(?:##\[error\])?(?:\[warn\] )?Code style issues (?:were )?found in'
        - '^(?:##\[error\])?\s+\d+:\d+ +error  +\S.*  [@\w/-]+$'
        - '^ERROR: \S+\.tsx?[:\[]\d+'
        - 'standard: Use JavaScript Standard Style'
    examples:
      - log: ✖ 3 problems (1 error, 2 warnings)
      - log: '  ✖  12:5  Missing semicolon.  semi'
      - log: '  12:5  ✖  Unexpected empty block  block-no-empty'
      - log: '  × Some errors were emitted while running checks.'
      - log: 'ESLint found too many warnings (maximum: 0).'
      - log: '[warn] Code style issues found in 2 files. Run Prettier with --write to fix.'
      - log: "  12:5  error  'tax' is assigned a value but never used  no-unused-vars"
      - log: 'ERROR: src/cart.ts:12:5 - Missing semicolon'
      - log: 'standard: Use JavaScript Standard Style (https://style.example)'
      - {matches: false, log: '✖ 2 problems (0 errors, 2 warnings)'}

  - id: javascript-test-failed
    title: A JavaScript test or script failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it locally. If it fails without the change too, report it as a flake.
    match:
      regex:
        - 'expect\((?:received|object|value|array|string|jest\.fn\(\)|spy|locator|page|element)\)\.'
        - 'AssertionError \[ERR_ASSERTION\]: '
        - '(?:^|[^.])AssertionError: expected .* to '
        - '^\s+Error: expected .* to (?:equal|eql|be|contain|have) '
        - 'Expected spy \S+ to have been'
        - '^Tests: +\d+ failed'
        - '^\s+Tests +\d+ failed'
        - '^\s+[1-9]\d* failing$'
        - '^\s*● .+ › '
        - 'snapshots? failed'
        - '^\s*(?:Error: )?Cannot find module .'
        - '^\s*Error \[ERR_(?:MODULE_NOT_FOUND|REQUIRE_ESM|PACKAGE_PATH_NOT_EXPORTED)\]: '
        - '^\s*ReferenceError: \S+ is not defined'
        - '^\s*TypeError: (?:Cannot (?:read|set) propert|\S+ is not a function)'
    examples:
      - log: |
          FAIL src/cart.test.js
            ● cart › adds an item
              expect(received).toBe(expected)
      - log: '     Error: expected 3 to equal 4'
      - log: 'AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:'
      - log: 'AssertionError: expected 3 to equal 4'
      - log: '    Expected spy save to have been called.'
      - log: 'Tests:       1 failed, 11 passed, 12 total'
      - log: '      Tests  1 failed | 11 passed (12)'
      - log: '  1 failing'
      - log: ' › 1 snapshot failed from 1 test suite.'
      - log: "Error: Cannot find module './totl'"
      - log: "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'left' imported from /src/cart.js"
      - log: 'ReferenceError: totl is not defined'
      - log: "TypeError: Cannot read properties of undefined (reading 'price')"
      - {matches: false, log: 'Tests:       12 passed, 12 total'}
      - {matches: false, log: 'java.lang.AssertionError: expected the cart to be empty'}
