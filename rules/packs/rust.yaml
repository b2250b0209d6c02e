# Rust: cargo, rustup, the compiler, Clippy and tests. The examples are composed.
version: 1
rules:
  - id: cargo-download
    title: cargo or rustup could not download something
    class: infra
    general: true
    advice: The registry or the way to it failed. Run the job again.
    match:
      all:
        - not:
            output:
              - 'response(?: from .*|: )got 40\d'
              - 'failed to parse manifest'
              - 'requires rustc'
              - 'no matching package named'
              - 'status code: 40\d'
              - 'failed to authenticate'
              - '\[60\] SSL'
              - 'revspec \S+ not found'
              - 'No space left on device'
              - '[Nn]ot enough (?:disk space|space on the disk)'
        - regex:
            - 'error: failed to (?:get|download|fetch|load source|query replaced|update|sync)'
            - 'error: download of \S+ failed'
            - 'error: component download failed'
            - 'error: could not download file'
        - regex:
            - 'spurious network error \(1 tr'
            - '\[(?:6|7|16|18|28|35|52|55|56|92)\] (?:Could|Error in the HTTP2|Transferred a partial|Timeout was|SSL connect|Server returned nothing|Failed sending|Failure when|Stream error)'
            - 'failed to get (?:200|successful HTTP) response from .*got (?:429|5\d\d)'
            - 'class=(?:Net|Os|Zlib) \('
            - 'SSL error: (?:syscall failure|received early EOF)'
            - 'operation timed out'
            - '[Cc]onnection reset by peer'
            - 'unsuccessful status code: 5\d\d'
      within: 20
    examples:
      - log: |
          error: failed to download from `https://packages.example/left/1.0.0/download`
          Caused by:
            [28] Timeout was reached
      - log: |
          warning: spurious network error (1 tries remaining): [7] Couldn't connect to server
          error: failed to get `left` as a dependency of package `cart v0.1.0`
      - log: |
          error: download of le/ft/left failed
          Caused by:
            failed to get successful HTTP response from `https://packages.example/le/ft/left`, got 503
      - log: |
          error: failed to load source for dependency `left`
          Caused by:
            SSL error: received early EOF; class=Net (12)
      - log: 'error: component download failed for rustc-x86_64-unknown-linux-gnu: error decoding response body: operation timed out'
      - log: "error: could not download file from 'https://packages.example/channel-rust-stable.toml': Connection reset by peer (os error 104)"
      - log: "error: could not download file from 'https://packages.example/channel-rust-stable.toml': http request returned an unsuccessful status code: 503"
      - matches: false
        log: |
          error: failed to download from `https://packages.example/left/1.0.0/download`
          Caused by:
            failed to get successful HTTP response from `https://packages.example/left`, got 403
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [28] Timeout was reached
          error: failed to download `left v1.0.0`
          Caused by:
            failed to get successful HTTP response from `https://packages.example/left`, got 404
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [28] Timeout was reached
          error: failed to download `left v1.0.0`
          Caused by:
            failed to parse manifest at `/cargo/registry/src/left-1.0.0/Cargo.toml`
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [28] Timeout was reached
          error: failed to get `left` as a dependency of package `cart v0.1.0`
          Caused by:
            left@2.0.0 requires rustc 1.90
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [28] Timeout was reached
          error: failed to sync
          Caused by:
            no matching package named `lfet` found
      - matches: false
        log: |
          info: retrying download: operation timed out
          error: could not download file from 'https://packages.example/channel-rust-9.toml': http request returned an unsuccessful status code: 404
      - matches: false
        log: |
          error: failed to load source for dependency `left`
          Caused by:
            failed to authenticate when downloading repository; class=Net (12)
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [60] SSL peer certificate or SSH remote key was not OK
          error: failed to download `left v1.0.0`
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): [28] Timeout was reached
          error: failed to load source for dependency `left`
          Caused by:
            revspec '1a2b3c4' not found; class=Reference (4)
      - matches: false
        log: |
          error: failed to update registry `example`
          Caused by:
            failed to write: No space left on device; class=Os (2)
      - matches: false
        log: |
          warning: spurious network error (1 tries remaining): cannot extend packfile 'D:/cargo/git/db/cart/pack_1': Not enough disk space; class=Os (2)
          error: failed to get `cart` as a dependency of package `shop v0.1.0`

  - id: cargo-unresolvable
    title: The Rust dependencies cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the versions in Cargo.toml, or the toolchain that the job uses.
    match:
      regex:
        - 'error: failed to select a version for'
        - 'error: no matching package named'
        - 'error: package .* cannot be built because it requires rustc'
        - 'error: rustc \S+ is not supported by'
    examples:
      - log: 'error: failed to select a version for the requirement `left = "^9"`'
      - log: 'error: no matching package named `lfet` found'
      - log: 'error: package `left v2.0.0` cannot be built because it requires rustc 1.90 or newer, while the currently active rustc version is 1.75.0'
      - log: 'error: rustc 1.80.0 is not supported by the following package:'
      - {matches: false, log: 'error: failed to get `left` as a dependency of package `cart`'}

  - id: cargo-lockfile
    title: Cargo.lock does not match Cargo.toml
    class: code
    general: true
    tags: [lint]
    advice: Build locally, and push the updated Cargo.lock.
    match:
      regex:
        - 'needs to be updated but --(?:locked|frozen) was passed'
        - 'cannot (?:update|create) the lock file \S+ because --locked'
    examples:
      - log: 'error: the lock file /src/Cargo.lock needs to be updated but --locked was passed to prevent this'
      - log: 'error: cannot update the lock file /src/Cargo.lock because --locked was passed to prevent this'
      - {matches: false, log: Locking 12 packages to latest compatible versions}

  - id: cargo-audit
    title: A Rust dependency has a known vulnerability
    class: code
    general: true
    advice: Update the crates that it lists. If the advisory is new, the base branch fails too.
    match: {regex: '^error: \d+ (?:vulnerabilit(?:y|ies)|denied warnings?) found!'}
    examples:
      - log: 'error: 2 vulnerabilities found!'
      - {matches: false, log: 'warning: 3 allowed warnings found'}

  - id: rust-compile
    title: Rust code does not compile, or Clippy rejects it
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, compare toolchain versions.
    match:
      all:
        - any:
            - sequence:
                - regex: '^error: [a-z]'
                - regex: '^\s*--> \S+\.rs:\d+:\d+'
              within: 2
            - regex:
                - '\berror\[E\d{4}\]: '
                - '` implied by `-D warnings`'
            # The summary also counts errors that are not about the source.
            - all:
                - regex:
                    - 'error: could not compile .* due to (?:\d+ )?previous error'
                    - 'error: aborting due to (?:\d+ )?previous error'
                - not:
                    output:
                      - '^error: .*\(os error (?:5|12|24|32)\)'
                      - &compiler-panicked 'panicked at .*\bcompiler/rustc_\w+/src/'
        - not:
            output:
              - 'No space left on device'
              - 'SIGKILL'
              - 'terminated with signal 9'
    examples:
      - log: 'error[E0425]: cannot find value `totl` in this scope'
      - log: |
          error: unused import: `std::fmt`
           --> src/cart.rs:1:5
      - log: 'error: could not compile `cart` (lib) due to 2 previous errors'
      - log: '   = note: `-D clippy::needless-return` implied by `-D warnings`'
      - log: 'error: aborting due to 1 previous error'
      - {matches: false, log: 'error: could not compile `cart` (lib): process exited with signal: 9, SIGKILL: kill'}
      - matches: false
        log: |
          error: failed to write /src/target/debug/deps/libcart.rmeta: No space left on device (os error 28)
          error: could not compile `cart` (lib) due to 1 previous error
      - matches: false
        log: |2
            = note: collect2: fatal error: ld terminated with signal 9 [Killed]
          error: could not compile `cart` (bin "cart") due to 1 previous error
      - matches: false
        log: |
          error: linking with `cc` failed: signal: 9 (SIGKILL)
          error: could not compile `cart` (bin "cart") due to 1 previous error
      - matches: false
        log: |
          error: failed to write /src/target/debug/deps/libcart.rlib: Input/output error (os error 5)
          error: could not compile `cart` (lib) due to 1 previous error
      - matches: false
        log: |
          thread 'rustc' panicked at compiler/rustc_middle/src/ty/mod.rs:12:9:
          error: could not compile `cart` (lib) due to 1 previous error

  - id: rust-format
    title: Rust code is not formatted
    class: code
    general: true
    tags: [lint]
    advice: Run cargo fmt and push.
    match: {regex: '\bDiff in \S+\.rs(?::\d+| at line \d+):'}
    examples:
      - log: 'Diff in /src/cart.rs:12:'
      - {matches: false, log: cargo fmt --all -- --check}

  - id: rust-test-failed
    title: A Rust test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it with cargo test. If it fails without the change too, report it as a flake.
    match:
      all:
        - regex:
            - '^test \S+ .*\.\.\. FAILED$'
            - '^test result: FAILED'
            - 'assertion `left .. right` failed(?:: |$)'
            - '(?:^\s*|panicked at .)assertion failed: '
            - '^---- \S+ stdout ----'
            - 'thread .\w+::\S+ (?:\(\d+\) )?panicked at'
        - not: {output: *compiler-panicked}
    examples:
      - log: test cart::total ... FAILED
      - log: 'test result: FAILED. 11 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out'
      - log: |
          ---- cart::total stdout ----
          thread 'cart::total' panicked at src/cart.rs:12:9:
          assertion `left == right` failed
      - log: 'assertion failed: cart.is_empty()'
      - {matches: false, log: test cart::total ... ok}
      - {matches: false, log: '    cart_test.go:12: assertion failed: 3 (total int) != 4 (int)'}
      - {matches: false, log: 'java.lang.AssertionError: assertion failed: the cart is empty'}
      - {matches: false, log: "thread 'rustc' panicked at 'assertion failed: i < len', compiler/rustc_index/src/vec.rs:12:9"}

  - id: rust-panic
    title: Rust code panicked
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Start at the file and line that the panic names.
    match:
      all:
        - regex:
            - 'index out of bounds: the len is'
            - 'attempt to (?:\w+ with overflow|divide by zero)'
            - 'called `Option::unwrap\(\)` on a `None` value'
            - 'entered unreachable code'
            - 'already (?:mutably )?borrowed: Borrow'
        - not: {output: *compiler-panicked}
    examples:
      - log: 'attempt to subtract with overflow'
      - log: 'index out of bounds: the len is 3 but the index is 3'
      - log: 'called `Option::unwrap()` on a `None` value'
      - log: 'internal error: entered unreachable code'
      - log: 'already borrowed: BorrowMutError'
      - {matches: false, log: 'called `Result::unwrap()` on an `Err` value: TimedOut'}
      - matches: false
        log: |
          thread 'rustc' panicked at /rustc/1a2b3c/compiler/rustc_middle/src/ty/mod.rs:12:9:
          called `Option::unwrap()` on a `None` value
