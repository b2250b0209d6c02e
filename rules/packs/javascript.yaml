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
        - regex: 'npm (?:ERR!|error) (?:(?:code|errno) (?:ECONNRESET|ETIMEDOUT|ESOCKETTIMEDOUT|ERR_SOCKET_TIMEOUT|EIDLETIMEOUT|EAI_AGAIN|ENETUNREACH|E429|E5\d\d)\b|(?:429|50[0234]) [A-Z]|network (?:request to https:\S+ failed, reason: (?:socket hang up|read ECONNRESET|connect ETIMEDOUT)|timeout|Socket timeout|aborted|socket hang up|read ECONNRESET)|.*(?:RequestError|HTTPError): .*(?:ECONNRESET|ETIMEDOUT|socket hang up|Response code 5\d\d))|(?:An unexpected error occurred: "|[Ee]rror:? )https://\S+ (?:ESOCKETTIMEDOUT|ETIMEDOUT|read ECONNRESET|socket hang up|unexpected end of file|Request failed \\?"(?:429|5\d\d))|YN00(?:01|35): .*(?:ECONNRESET|ETIMEDOUT|socket hang up|Timeout awaiting|EAI_AGAIN|Response Code: (?:429|5\d\d))|ERR_PNPM_FETCH_(?:429|5\d\d)|ERR_PNPM_META_FETCH_FAIL.*(?:ECONNRESET|Socket timeout|socket hang up|TIMEOUT|ETIMEDOUT|EAI_AGAIN)|Error when performing the request to https:|Server answered with HTTP (?:429|5\d\d) when performing|ERR_SOCKET_TIMEOUT +request to https:|FetchError: (?:request to https:\S+\.tgz failed, reason: (?:socket hang up|read ECONNRESET|connect ETIMEDOUT)|Invalid response body while trying to fetch https:.*(?:ECONNRESET|Socket timeout|aborted))|gyp ERR! stack .*(?:ECONNRESET|ETIMEDOUT|socket hang up|5\d\d (?:response|status code) downloading)'
        - not: {output: 'request to https?://(?:localhost|127\.0\.0\.1)|getaddrinfo ENOTFOUND|CERT_HAS_EXPIRED|SELF_SIGNED_CERT|UNABLE_TO_(?:GET_ISSUER|VERIFY)'}
    examples:
      - log: npm error code ECONNRESET
      - log: 'error An unexpected error occurred: "https://packages.example/left/-/left-1.0.0.tgz: ESOCKETTIMEDOUT".'
      - {matches: false, log: npm error code E404}
      - matches: false
        log: |
          npm error code ECONNRESET
          npm error network request to http://localhost:4873/left failed, reason: socket hang up

  - id: npm-lockfile
    title: The lock file does not match package.json
    class: code
    general: true
    tags: [lint]
    advice: Install locally, and push the updated lock file.
    match: {regex: 'can only install packages when your package\.json and package-lock\.json|Your lockfile needs to be updated|The lockfile would have been modified by this install|ERR_PNPM_OUTDATED_LOCKFILE|ERR_PNPM_LOCKFILE_CONFIG_MISMATCH|lockfile had changes, but lockfile is frozen'}
    examples:
      - log: error Your lockfile needs to be updated, but yarn was run with `--frozen-lockfile`.
      - {matches: false, log: success Already up-to-date.}

  - id: npm-unresolvable
    title: The JavaScript dependencies cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the names and versions in package.json.
    match: {regex: 'npm (?:ERR!|error) code (?:ERESOLVE|ETARGET|E404|EJSONPARSE|EBADENGINE)|ERR_PNPM_NO_MATCHING_VERSION|error Couldn.t find any versions for|error \S+ The engine "node" is incompatible'}
    examples:
      - log: npm error code ERESOLVE
      - {matches: false, log: npm warn ERESOLVE overriding peer dependency}

  - id: javascript-compile
    title: JavaScript or TypeScript does not compile
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match: {regex: '\berror TS\d{4,5}: |\[tsl\] ERROR in |^\s*Type error: |Module not found: (?:Error: )?Can.t resolve|Rollup failed to resolve import|^SyntaxError: (?:Unexpected (?:token .[^<]{1,12}$|identifier|reserved word)|Cannot use import statement|The requested module )|SassError: |^Error: (?:Invalid CSS after|Undefined (?:variable|mixin)|Inconsistent indentation|Illegal nesting)|Module parse failed: Unexpected|Build failed with \d+ errors?:'}
    examples:
      - log: "src/cart.ts(12,5): error TS2322: Type 'string' is not assignable to type 'number'."
      - {matches: false, log: Found 0 errors. Watching for file changes.}

  - id: javascript-lint
    title: A JavaScript linter or formatter found problems
    class: code
    general: true
    tags: [lint]
    advice: Run the linter locally, with --fix or --write where it can, and push.
    match: {regex: '\d+ problems? \([1-9]\d* errors?, \d+ warnings?\)|^\s*✖ +\d+:\d+ +\S|^\s+\d+:\d+ +✖ +\S|Some errors were emitted while running checks|ESLint found too many warnings|Code style issues (?:were )?found in|^(?:##\[error\])?\s+\d+:\d+ +error  +\S.*  [@\w/-]+$|^ERROR: \S+\.tsx?[:\[]\d+|standard: Use JavaScript Standard Style'}
    examples:
      - log: ✖ 3 problems (1 error, 2 warnings)
      - {matches: false, log: '✖ 2 problems (0 errors, 2 warnings)'}

  - id: javascript-test-failed
    title: A JavaScript test or script failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it locally. If it fails without the change too, report it as a flake.
    match:
      regex: 'expect\((?:received|object|value|array|string|jest\.fn\(\)|spy|locator|page|element)\)\.|AssertionError \[ERR_ASSERTION\]: |AssertionError: expected .* to |^\s+Error: expected .* to (?:equal|eql|be|contain|have) |Expected spy \S+ to have been|^Tests: +\d+ failed|^\s+Tests +\d+ failed|^\s+[1-9]\d* failing$|^\s*● .+ › |snapshots? failed|^\s*(?:(?:Error: )?Cannot find module .|Error \[ERR_(?:MODULE_NOT_FOUND|REQUIRE_ESM|PACKAGE_PATH_NOT_EXPORTED)\]: |ReferenceError: \S+ is not defined|TypeError: (?:Cannot (?:read|set) propert|\S+ is not a function))'
    examples:
      - log: |
          FAIL src/cart.test.js
            ● cart › adds an item
              expect(received).toBe(expected)
      - {matches: false, log: 'Tests:       12 passed, 12 total'}
      - log: '     Error: expected 3 to equal 4'
