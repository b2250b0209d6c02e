# Python: pip, uv, conda, linters and tests. The examples are composed.
version: 1
rules:
  - id: pip-download
    title: A Python package could not be downloaded
    class: infra
    general: true
    symptoms: [pip-unresolvable]
    advice: The index or the way to it failed. Run the job again.
    match:
      all:
        - any:
            - regex: 'pip\._vendor\.\S+(?:ReadTimeoutError|ProtocolError|ConnectionError|IncompleteRead)|Could not install packages due to an (?:OS|Environment)Error: .*(?:Connection (?:broken|reset|aborted)|timed out|too many 5\d\d|Temporary failure)|ERROR: HTTP error (?:429|5\d\d) while getting|Conda(?:HTTP)?Error: HTTP (?:000|429|5\d\d)|Download error \((?:7|18|28|35|56|92)\) |urllib3\.exceptions\.ProtocolError: .*Connection broken: IncompleteRead|CondaError: Downloaded bytes did not match|Failed to download distribution due to network timeout|Caused by: Request failed after \d+ retries|Caused by: HTTP status server error \(5'
            - sequence: [{regex: 'pip/_vendor/urllib3/response\.py'}, {regex: '^(?:ConnectionResetError: |(?:TimeoutError|socket\.timeout): The read operation)'}]
              within: 20
            # With no index in reach, pip ends by saying that the package has no versions.
            - sequence:
                - regex: 'Retry\(total=0, .*after connection broken by .(?:ReadTimeout|ConnectTimeout|ProtocolError|.*Temporary failure|.*Network is unreachable)|Could not fetch URL .*too many 5\d\d'
                - regex: 'Could not find a version that satisfies .*\(from versions: (?:none)?\)'
              within: 4
        - not: {output: 'invalid peer certificate|CERTIFICATE_VERIFY_FAILED|Name or service not known|host=.(?:localhost|127\.0\.0\.1)'}
    examples:
      - log: "pip._vendor.urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='packages.example', port=443): Read timed out."
      - log: |
          WARNING: Retrying (Retry(total=0, read=None)) after connection broken by 'ReadTimeoutError("timed out")': /simple/left/
          ERROR: Could not find a version that satisfies the requirement left (from versions: none)
      - {matches: false, log: &no-version 'ERROR: Could not find a version that satisfies the requirement left==9 (from versions: 1.0, 1.1)'}
      - matches: false
        log: |
          Caused by: Request failed after 3 retries
          Caused by: invalid peer certificate: UnknownIssuer
      - log: |
          File "/lib/pip/_vendor/urllib3/response.py", line 9, in read
          ConnectionResetError: [Errno 104] Connection reset by peer

  - id: pip-unresolvable
    title: The Python requirements cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the versions in the requirements, or the Python version that the job uses.
    match: {regex: 'Could not find a version that satisfies .*\(from versions: \d|ERROR: ResolutionImpossible|No solution found when resolving|version solving failed|requires a different Python: '}
    examples:
      - log: *no-version
      - {matches: false, log: 'ERROR: Could not find a version that satisfies the requirement left (from versions: none)'}

  - id: python-lockfile
    title: The lock file does not match pyproject.toml
    class: code
    general: true
    tags: [lint]
    advice: Lock again locally, and push the result.
    match: {regex: 'pyproject\.toml changed significantly since poetry\.lock|The lockfile at \S+ needs to be updated'}
    examples:
      - log: 'error: The lockfile at `uv.lock` needs to be updated, but `--locked` was provided.'
      - {matches: false, log: Installing dependencies from lock file}

  - id: python-lint
    title: A Python linter, formatter or type checker found problems
    class: code
    general: true
    tags: [lint]
    advice: Run it locally, fix what it lists, and push.
    match:
      any:
        - regex: '\.pyi?:\d+:\d+: [A-Z]{1,4}\d{3,4}:? \S|\d+ files? would be reformatted|^[Ww]ould reformat:? \S|\.pyi?:\d+(?::\d+)?: error: .*  \[[a-z-]+\]$|Imports are incorrectly sorted|Found \d+ errors? in \d+ files? \(|\d+ fixable with the .--fix. option|\.pyi?:\d+:\d+ - error: '
        - sequence: [{regex: '^\s*--> \S+\.pyi?:\d+:\d+'}, {regex: '^Found \d+ errors?\.$'}]
    examples:
      - log: "shop/cart.py:3:1: F401 'os' imported but unused"
      - log: Found 2 errors in 1 file (checked 40 source files)
      - {matches: false, log: 'shop/cart.py:3: DeprecationWarning: the imp module is deprecated'}

  - id: python-error
    title: Python code raised a programming error
    class: code
    general: true
    fallback: true
    advice: Start at the last frame of the traceback that is in this repository.
    match: {regex: '^\s*(?:E +)?(?:(?:Indentation|UnboundLocal|Attribute|ModuleNotFound)Error: |NameError: (?:global )?name |TabError: |SyntaxError: (?:invalid|unterminated|unexpected EOF|unmatched|f-string|Missing paren)|ImportError: (?:cannot import name|No module named)|TypeError: .*(?:unexpected keyword argument|required positional argument|object is not|unsupported operand))|^E +(?:Key|Value|Type|Index|ZeroDivision|Recursion)Error\b|^E +\w*(?:Deprecation|Future)Warning: |^(?:IndexError: \w+ index out of range|ValueError: (?:too many|not enough) values to unpack|KeyError: \S|ZeroDivisionError: |RecursionError: )|\bFAILED \S+\.py::\S+ - (?:Key|Type|Index|Name|Attribute|Value)Error'}
    examples:
      - log: "NameError: name 'totl' is not defined"
      - {matches: false, log: 'TimeoutError: [Errno 110] Connection timed out'}
      - log: 'KeyError: ''total'''

  - id: python-test-failed
    title: A Python test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match: {regex: '\bE   +(?:assert |AssertionError|Failed: DID NOT RAISE)|\bFAILED \S+\.py::\S+ - (?:assert|Assert)|^_+ \[doctest\] |^FAIL: \w+ \([\w.]+\)'}
    examples:
      - log: 'FAILED tests/test_cart.py::test_total - assert 3 == 4'
      - {matches: false, log: 'XFAIL tests/test_cart.py::test_total - assert 3 == 4'}
