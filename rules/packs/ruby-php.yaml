# Ruby and PHP: linters and tests. The examples are composed.
version: 1
rules:
  - id: ruby-lint
    title: RuboCop found offences
    class: code
    general: true
    tags: [lint]
    advice: Run rubocop -a, fix the rest, and push.
    match: {regex: 'files? inspected, [1-9]\d* offenses? detected'}
    examples:
      - log: 40 files inspected, 2 offenses detected
      - {matches: false, log: '40 files inspected, no offenses detected'}

  - id: ruby-lockfile
    title: Gemfile.lock does not match the Gemfile
    class: code
    general: true
    tags: [lint]
    advice: Run bundle install, and push the updated Gemfile.lock.
    match:
      regex:
        - 'but the lockfile can.t be'  # Bundler wraps its message
        - 'You are trying to install in deployment mode after changing'
    examples:
      - log: "The gemspecs for path gems changed, but the lockfile can't be updated because frozen mode is set"
      - log: "Some dependencies were deleted from your gemfile, but the lockfile can't be"
      - log: 'You are trying to install in deployment mode after changing'
      - {matches: false, log: 'Found no changes, using resolution from the lockfile'}

  - id: ruby-test-failed
    title: A Ruby test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally, with the same seed. If it fails without the change too, report it as a flake.
    match:
      regex:
        - 'Failure/Error: .*(?:expect|should)'
        - '^rspec \./\S+ # '
        - '^\d+ examples?, [1-9]\d* failures?'
        - '\d+ assertions, (?:[1-9]\d* failures|0 failures, [1-9]\d* errors)'
        - '^\s*NoMethodError: undefined method'
        - '^\s*NameError: (?:undefined local variable|uninitialized constant)'
    examples:
      - log: 'Failure/Error: expect(cart.total).to eq(4)'
      - log: 'rspec ./spec/cart_spec.rb:12 # Cart adds an item'
      - log: '12 runs, 30 assertions, 1 failures, 0 errors, 0 skips'
      - log: "NoMethodError: undefined method 'totl' for an instance of Cart"
      - log: 'NameError: uninitialized constant Crat'
      - {matches: false, log: '12 runs, 30 assertions, 0 failures, 0 errors'}
      - log: '12 examples, 1 failure'

  - id: php-lint
    title: PHP code does not parse, or a linter rejects it
    class: code
    general: true
    tags: [lint]
    advice: Run the checker locally, fix what it lists, and push.
    match:
      regex:
        - 'PHP Parse error: '
        - '^FOUND [1-9]\d* ERRORS? .*AFFECTING'
        - '\[ERROR\] Found \d+ errors?\s*$'
    examples:
      - log: FOUND 2 ERRORS AFFECTING 2 LINES
      - log: 'PHP Parse error:  syntax error, unexpected token "}" in src/Cart.php on line 12'
      - log: ' [ERROR] Found 2 errors'
      - {matches: false, log: FOUND 0 ERRORS AND 1 WARNING AFFECTING 1 LINE}

  - id: php-test-failed
    title: A PHP test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it with phpunit --filter. If it fails without the change too, report it as a flake.
    match:
      regex:
        - 'Failed asserting that '
        - '\\(?:AssertionFailedError|ComparisonFailure)'
        - '^Tests: \d+, Assertions: \d+.*(?:Failures|Errors): [1-9]'
        - 'PHP Fatal error: +(?:Class \S+ not found|Uncaught (?:Type)?Error|Call to )'
    examples:
      - log: Failed asserting that 3 matches expected 4.
      - log: 'Tests: 12, Assertions: 30, Failures: 1.'
      - log: 'PHP Fatal error:  Uncaught Error: Call to undefined method Cart::totl() in /src/Cart.php:12'
      - log: 'PHPUnit\Framework\AssertionFailedError: the cart is empty'
      - {matches: false, log: 'OK (12 tests, 30 assertions)'}
