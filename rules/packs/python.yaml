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
            - regex:
                - 'pip\._vendor\.\S+(?:ReadTimeoutError|ProtocolError|ConnectionError|IncompleteRead)'
                - 'Could not install packages due to an (?:OS|Environment)Error: .*(?:Connection (?:broken|reset|aborted)|timed out|too many 5\d\d|Temporary failure)'
                - 'ERROR: HTTP error (?:429|5\d\d) while getting'
                - 'Conda(?:HTTP)?Error: HTTP (?:000|429|5\d\d)'
                - 'Download error \((?:7|18|28|35|56|92)\) '
                - 'urllib3\.exceptions\.ProtocolError: .*Connection broken: IncompleteRead'
                - 'CondaError: Downloaded bytes did not match'
                - 'Failed to download distribution due to network timeout'
                - '(?:Caused by|cause): Request failed after \d+ retries'
                - '(?:Caused by|cause): HTTP status server error \(5'
                - '(?:Caused by|cause): error reading a body from connection'
            - sequence:
                - regex: 'pip/_vendor/urllib3/response\.py'
                - regex:
                    - '^ConnectionResetError: '
                    - '^(?:TimeoutError|socket\.timeout): The read operation'
              within: 20
            # With no index in reach, pip ends by saying that the package has no versions.
            - sequence:
                - regex:
                    - 'Retry\(total=0, .*after connection broken by .(?:ReadTimeout|ConnectTimeout|ProtocolError|ConnectionReset|RemoteDisconnected|.*Temporary failure|.*Network is unreachable)'
                    - 'Could not fetch URL .*too many 5\d\d'
                - regex: 'Could not find a version that satisfies .*\(from versions: (?:none)?\)'
              within: 4
        - not:
            output:
              - 'invalid peer certificate'
              - 'CERTIFICATE_VERIFY_FAILED'
              - 'Name or service not known'
              - 'host=.(?:localhost|127\.0\.0\.1)'
    examples:
      - log: "pip._vendor.urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='packages.example', port=443): Read timed out."
      - log: |
          WARNING: Retrying (Retry(total=0, read=None)) after connection broken by 'ReadTimeoutError("timed out")': /simple/left/
          ERROR: Could not find a version that satisfies the requirement left (from versions: none)
      - log: |
          File "/lib/pip/_vendor/urllib3/response.py", line 9, in read
          ConnectionResetError: [Errno 104] Connection reset by peer
      - log: 'ERROR: Could not install packages due to an OSError: ("Connection broken: ConnectionResetError(104, ''Connection reset by peer'')")'
      - log: 'ERROR: HTTP error 503 while getting https://packages.example/left-1.0-py3-none-any.whl'
      - log: 'CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://packages.example/linux-64/repodata.json>'
      - log: 'critical libmamba Download error (28) Timeout was reached [https://packages.example/noarch/repodata.json.zst]'
      - log: "urllib3.exceptions.ProtocolError: ('Connection broken: IncompleteRead(4096 bytes read, 81920 more expected)', IncompleteRead(4096 bytes read))"
      - log: 'CondaError: Downloaded bytes did not match Content-Length'
      - log: 'error: Failed to download distribution due to network timeout. Try increasing UV_HTTP_TIMEOUT (current value: 30s).'
      - log: |
          error: Failed to fetch: `https://packages.example/simple/left/`
            Caused by: Request failed after 3 retries
      - log: |
          error: Failed to fetch: `https://packages.example/simple/left/`
            Caused by: HTTP status server error (503 Service Unavailable) for url (https://packages.example/simple/left/)
      - log: |
          File "/lib/pip/_vendor/urllib3/response.py", line 9, in read
          TimeoutError: The read operation timed out
      - log: |
          Could not fetch URL https://packages.example/simple/left/: Max retries exceeded (Caused by ResponseError('too many 503 error responses')) - skipping
          ERROR: Could not find a version that satisfies the requirement left (from versions: none)
      - {matches: false, log: &no-version 'ERROR: Could not find a version that satisfies the requirement left==9 (from versions: 1.0, 1.1)'}
      - matches: false
        log: |
          Caused by: Request failed after 3 retries
          Caused by: invalid peer certificate: UnknownIssuer
      - matches: false
        log: |
          CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://packages.example/linux-64/repodata.json>
          SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed'))
      - matches: false
        log: |
          Caused by: Request failed after 3 retries
          Caused by: failed to lookup address information: Name or service not known
      - {matches: false, log: "pip._vendor.urllib3.exceptions.ReadTimeoutError: HTTPConnectionPool(host='localhost', port=3141): Read timed out."}
      - log: |
          error: Failed to prepare distributions
            Caused by: No solution found when resolving: `setuptools>=40.8.0`
            Caused by: error reading a body from connection
            Caused by: Connection reset by peer (os error 104)
      - matches: false
        log: |
          error: Failed to fetch: `http://localhost:3141/simple/cart/`
            Caused by: error sending request for url (http://localhost:3141/simple/cart/)
            Caused by: client error (Connect)
            Caused by: tcp connect error: Connection refused (os error 111)

  - id: pip-unresolvable
    title: The Python requirements cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the versions in the requirements, or the Python version that the job uses.
    match:
      regex:
        - 'Could not find a version that satisfies .*\(from versions: \d'
        - 'ERROR: ResolutionImpossible'
        - 'No solution found when resolving'
        - 'version solving failed'
        - 'requires a different Python: '
    examples:
      - log: *no-version
      - log: 'ERROR: ResolutionImpossible: for help visit https://docs.example/dependency-resolution'
      - log: '  × No solution found when resolving dependencies:'
      - log: "Because cart depends on left (^9.0) which doesn't match any versions, version solving failed."
      - log: "ERROR: Package 'cart' requires a different Python: 3.9.19 not in '>=3.11'"
      - {matches: false, log: 'ERROR: Could not find a version that satisfies the requirement left (from versions: none)'}

  - id: python-lockfile
    title: The lock file does not match pyproject.toml
    class: code
    general: true
    tags: [lint]
    advice: Lock again locally, and push the result.
    match:
      regex:
        - 'pyproject\.toml changed significantly since poetry\.lock'
        - 'The lockfile at \S+ needs to be updated'
    examples:
      - log: 'error: The lockfile at `uv.lock` needs to be updated, but `--locked` was provided.'
      - log: 'pyproject.toml changed significantly since poetry.lock was last generated. Run `poetry lock` to fix the lock file.'
      - {matches: false, log: Installing dependencies from lock file}

  - id: python-lint
    title: A Python linter, formatter or type checker found problems
    class: code
    general: true
    tags: [lint]
    advice: Run it locally, fix what it lists, and push.
    match:
      any:
        - regex:
            - '\.pyi?:\d+:\d+: [A-Z]{1,4}\d{3,4}:? \S'
            - '\d+ files? would be reformatted'
            - '^[Ww]ould reformat:? \S'
            - '\.pyi?:\d+(?::\d+)?: error: .*  \[[a-z-]+\]$'
            - 'Imports are incorrectly sorted'
            - 'Found \d+ errors? in \d+ files? \('
            - '\d+ fixable with the .--fix. option'
            - '\.pyi?:\d+:\d+ - error: '
        - sequence:
            - regex: '^\s*--> \S+\.pyi?:\d+:\d+'
            - regex: '^Found \d+ errors?\.$'
    examples:
      - log: "shop/cart.py:3:1: F401 'os' imported but unused"
      - log: Found 2 errors in 1 file (checked 40 source files)
      - log: '1 file would be reformatted, 39 files would be left unchanged.'
      - log: 'would reformat shop/cart.py'
      - log: 'shop/cart.py:12: error: Incompatible return value type (got "str", expected "int")  [return-value]'
      - log: 'ERROR: shop/cart.py Imports are incorrectly sorted and/or formatted.'
      - log: '[*] 1 fixable with the `--fix` option.'
      - log: '  /src/shop/cart.py:12:9 - error: "totl" is not defined (reportUndefinedVariable)'
      - log: |
          F821 Undefined name `totl`
            --> shop/cart.py:12:9
          Found 1 error.
      - {matches: false, log: 'shop/cart.py:3: DeprecationWarning: the imp module is deprecated'}

  - id: python-error
    title: Python code raised a programming error
    class: code
    general: true
    fallback: true
    advice: Start at the last frame of the traceback that is in this repository.
    match:
      regex:
        - '^\s*(?:E +)?(?:Indentation|UnboundLocal|Attribute|ModuleNotFound)Error: '
        - '^\s*(?:E +)?NameError: (?:global )?name '
        - '^\s*(?:E +)?TabError: '
        - '^\s*(?:E +)?SyntaxError: (?:invalid|unterminated|unexpected EOF|unmatched|f-string|Missing paren)'
        - '^\s*(?:E +)?ImportError: (?:cannot import name|No module named)'
        - '^\s*(?:E +)?TypeError: .*(?:unexpected keyword argument|required positional argument|object is not|unsupported operand)'
        - '^E +(?:Key|Value|Type|Index|ZeroDivision|Recursion)Error\b'
        - '^E +\w*(?:Deprecation|Future)Warning: '
        - '^IndexError: \w+ index out of range'
        - '^ValueError: (?:too many|not enough) values to unpack'
        - '^KeyError: \S'
        - '^ZeroDivisionError: '
        - '^RecursionError: '
        - '\bFAILED \S+\.py::\S+ - (?:Key|Type|Index|Name|Attribute|Value)Error'
    examples:
      - log: "NameError: name 'totl' is not defined"
      - log: 'KeyError: ''total'''
      - log: "AttributeError: 'Cart' object has no attribute 'totl'"
      - log: 'TabError: inconsistent use of tabs and spaces in indentation'
      - log: 'SyntaxError: invalid syntax'
      - log: "ImportError: cannot import name 'totl' from 'shop.cart'"
      - log: "TypeError: total() got an unexpected keyword argument 'tax'"
      - log: "E       ValueError: invalid literal for int() with base 10: 'four'"
      - log: 'E       DeprecationWarning: datetime.datetime.utcnow() is deprecated'
      - log: 'IndexError: list index out of range'
      - log: 'ValueError: too many values to unpack (expected 2)'
      - log: 'ZeroDivisionError: division by zero'
      - log: 'RecursionError: maximum recursion depth exceeded'
      - log: "FAILED tests/test_cart.py::test_total - KeyError: 'price'"
      - {matches: false, log: 'TimeoutError: [Errno 110] Connection timed out'}

  - id: python-test-failed
    title: A Python test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      regex:
        - '\bE   +(?:assert |AssertionError|Failed: DID NOT RAISE)'
        - '\bFAILED \S+\.py::\S+ - (?:assert|Assert)'
        - '^_+ \[doctest\] '
        - '^FAIL: \w+ \([A-Za-z_][\w.]*\)'
    examples:
      - log: 'FAILED tests/test_cart.py::test_total - assert 3 == 4'
      - log: 'E       assert 3 == 4'
      - log: '____________ [doctest] shop.cart.total ____________'
      - log: 'FAIL: test_total (tests.test_cart.CartTest.test_total)'
      - {matches: false, log: 'XFAIL tests/test_cart.py::test_total - assert 3 == 4'}
      - {matches: false, log: 'FAIL: TestTotal (0.00s)'}
