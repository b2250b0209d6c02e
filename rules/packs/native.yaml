# C, C++, Swift and .NET. The examples are composed.
version: 1
rules:
  - id: native-compile
    title: C, C++ or Swift code does not compile or link
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, compare compiler versions.
    match:
      all:
        - regex:
            - '\.(?:c|cc|cpp|cxx|cu|h|hh|hpp|m|mm|swift):\d+:\d+: (?:fatal )?error: '
            - ': (?:fatal )?error (?:C\d{4}|LNK20(?:01|05|19)): '
            - '❌  /\S+\.(?:swift|mm?):\d+:\d+: '
            - ': undefined reference to '
            - '^Undefined symbols for architecture'
            - '^\s+Undefined symbol: _'
            - 'error: undefined symbol: '
        # Configure scripts and optional extensions fail to compile as a matter of course.
        - not:
            output:
              - 'conftest\.c'
              - 'CMakeTmp'
              - 'Building wheel for'
              - 'gyp ERR!'
              - 'No space left on device'
    examples:
      - log: "src/cart.c:12:5: error: 'totl' undeclared (first use in this function)"
      - log: 'src\cart.cpp(12,5): error C2065: ''totl'': undeclared identifier'
      - log: "❌  /src/Cart/Total.swift:12:9: cannot find 'totl' in scope"
      - log: "cart.c:(.text+0x1c): undefined reference to `totl'"
      - log: 'Undefined symbols for architecture arm64:'
      - log: '    Undefined symbol: _cart_total'
      - log: 'ld.lld: error: undefined symbol: totl'
      - {matches: false, log: "conftest.c:11:10: fatal error: ac_nonexistent.h: No such file or directory"}
      - {matches: false, log: '/src/build/CMakeFiles/CMakeTmp/src.c:2:10: fatal error: sys/event.h: No such file or directory'}
      - matches: false
        log: |
          Building wheel for left (setup.py): started
            speedups.c:4:10: fatal error: Python.h: No such file or directory
      - matches: false
        log: |
          ../src/watch.cc:12:5: error: 'Handle' has not been declared
          gyp ERR! build error
      - {matches: false, log: 'src/cart.c:90:1: fatal error: error writing to /tmp/cc1a2b.s: No space left on device'}

  - id: native-sanitizer
    title: A sanitizer found a memory or threading fault
    class: code
    general: true
    tags: [test]
    advice: Start at the first frame of the report that is in this repository.
    match: {regex: '(?:ERROR|WARNING|SUMMARY): (?:Address|Leak|Thread|Memory|UndefinedBehavior)Sanitizer: '}
    examples:
      - log: '==41==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020'
      - {matches: false, log: '==41==ERROR: AddressSanitizer failed to allocate 0x2000 bytes'}

  - id: native-test-failed
    title: A C, C++ or Swift test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run that test locally. If it fails without the change too, report it as a flake.
    match:
      regex:
        - '\[  FAILED  \] \w'
        - '\.(?:cc|cpp):\d+: (?:Failure|FAILED:)$'
        - ': Assertion .* failed\.$'
        - '^\s*✗ \w+, (?:expected|failed)'
        - 'Executed \d+ tests?, with [1-9]\d* failures?'
        - 'XCTAssert\w* failed'
        - '\) equal to \(.*\) failed: '
    examples:
      - log: '[  FAILED  ] Cart.Total (2 ms)'
      - log: '/src/cart_test.cc:12: Failure'
      - log: "cart_test: src/cart.c:12: total: Assertion `n > 0' failed."
      - log: '    ✗ testTotal, failed - the cart is empty'
      - log: '     Executed 12 tests, with 1 failure (0 unexpected) in 0.120 (0.124) seconds'
      - log: '/src/CartTests.swift:12: error: -[CartTests testTotal] : XCTAssertEqual failed: ("3") is not equal to ("4")'
      - log: '/src/CartTests.m:12: error: -[CartTests testTotal] : ((total) equal to (4)) failed: ("3") is not equal to ("4")'
      - {matches: false, log: '[  PASSED  ] 12 tests.'}

  - id: dotnet-compile
    title: .NET code does not compile
    class: code
    general: true
    tags: [compile]
    advice: Fix the error and push. If it builds for you, rebase first.
    match: {regex: '\(\d+,\d+\): error (?:CS|FS|BC|CA|SA|IDE)\d{4,5}: '}
    examples:
      - log: "Cart.cs(12,9): error CS0103: The name 'totl' does not exist in the current context"
      - {matches: false, log: "CSC : error CS2012: Cannot open 'Cart.dll' for writing"}

  - id: dotnet-build-race
    title: Two parts of a parallel build wrote one file
    class: flake
    general: true
    advice: Run the job again. If it recurs, find the project that is built twice, or build with -m:1.
    match:
      all:
        - any:
            - regex: &in-use '\berror (?:CS2012|MSB\d{4}): .*\.(?:dll|pdb|cache|resources|deps\.json|runtimeconfig\.json)\W+because it is being used by another process'
            # A task's crash is an error on each of its lines.
            - all:
                - regex: *in-use
                - regex: '\berror MSB4018: (?:The "\w+" task failed unexpectedly| +at )'
              within: 30
        # MSBuild names the holder when it is a program that the job left running.
        - not: {output: 'The file is locked by: '}
    examples:
      - log: "CSC : error CS2012: Cannot open 'obj/Cart.dll' for writing -- The process cannot access the file 'obj/Cart.dll' because it is being used by another process."
      - log: |
          Microsoft.NET.Sdk.targets(172,5): error MSB4018: The "GenerateDepsFile" task failed unexpectedly.
          Microsoft.NET.Sdk.targets(172,5): error MSB4018: System.IO.IOException: The process cannot access the file 'Cart.deps.json' because it is being used by another process.
          Microsoft.NET.Sdk.targets(172,5): error MSB4018:    at System.IO.File.Create(String path) [/src/Cart.csproj]
      - matches: false
        log: |
          error MSB3027: Could not copy "obj/Cart.dll" to "bin/Cart.dll". Exceeded retry count of 10. Failed. The file is locked by: "Cart (412)"
          error MSB3021: Unable to copy file "obj/Cart.dll" to "bin/Cart.dll". The process cannot access the file 'bin/Cart.dll' because it is being used by another process.
      - {matches: false, log: 'Shop.csproj(4,5): error MSB4018: System.IO.IOException: The process cannot access the file ''gen.log'' because it is being used by another process.'}
      - matches: false
        log: |
          Sdk.targets(172,5): error MSB4018: The "GenerateDepsFile" task failed unexpectedly.
          Sdk.targets(172,5): error MSB4018: System.IO.IOException: The process cannot access the file 'Cart.deps.json' because it is being used by another process.
          Shop.csproj(4,5): error MSB4018: The "Generate" task failed unexpectedly.
          Shop.csproj(4,5): error MSB4018: System.NullReferenceException: Object reference not set to an instance of an object.

  - id: dotnet-test-failed
    title: A .NET test failed
    class: code
    general: true
    tags: [test]
    fallback: true
    advice: Run it with dotnet test --filter. If it fails without the change too, report it as a flake.
    match:
      regex:
        - 'Assert\.\w+(?:\(\) Failure| failed\.)'
        - '\bBut was: '
        - '^Failed! +- Failed: +[1-9]'
    examples:
      - log: 'Assert.Equal() Failure: Values differ'
      - log: |2
            Expected: 4
            But was:  3
      - log: 'Failed!  - Failed:     1, Passed:    11, Skipped:     0, Total:    12'
      - {matches: false, log: 'Passed!  - Failed: 0, Passed: 12'}

  - id: swift-lint
    title: SwiftLint found violations
    class: code
    general: true
    tags: [lint]
    advice: Run swiftlint --fix, mend the rest, and push.
    match: {regex: 'Done linting! Found \d+ violations?, [1-9]\d* serious'}
    examples:
      - log: 'Done linting! Found 3 violations, 1 serious in 40 files.'
      - {matches: false, log: 'Done linting! Found 3 violations, 0 serious in 40 files.'}

  - id: dotnet-unresolvable
    title: The NuGet dependencies cannot be resolved
    class: code
    general: true
    fallback: true
    advice: Correct the package names and versions in the project file.
    match: {regex: ': error NU(?:110[1237]|1605|1202): '}
    examples:
      - log: 'Cart.csproj : error NU1102: Unable to find package Left with version (>= 9.0.0)'
      - {matches: false, log: 'Cart.csproj : error NU1301: Unable to load the service index'}
