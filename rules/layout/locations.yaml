# How tools name a place in the source, and which places are the project's own.
version: 1
layout:
  locations:
    - places:
        # A JVM frame gives the package, and the file's name alone.
        - '\bat (?:\S+/)?(?P<package>(?:[a-z_]\w*\.)+)[^.(]+\.[^(]+\((?P<file>[\w$-]+\.\w+):(?P<line>\d+)\)'
        # Most compilers, linters and stack traces.
        - '(?:^|[\s(\[''"=\x60]|file://)(?P<file>(?:[A-Za-z]:)?[\w@~.+$/\\-]*\.(?:go|py[ix]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|java|kts?|scala|groovy|gradle|clj[sc]?|rs|c|cc|cpp|cxx|cu|h|hh|hpp|m|mm|swift|cs|fs|vb|rb|rake|erb|php|pl|pm|t|exs?|erl|hs|ml|lua|[Rr]|jl|dart|zig|nim|sol|sh|bash|bats|ps1|sql|proto|tf|ya?ml|json|toml|xml|html|s?css|less|mdx?|rst|tex|txt|cmake|mk|bzl|bazel|feature)|[\w./-]*(?:Makefile|Dockerfile))(?:: ?\(|:\[?|\(|\[|, line |:line |,line=| on line | at line | line )(?P<line>\d+)(?:\W|$)'
        # A frame drawn around the source.
        - '[┌╭]─+\[(?P<file>[^\]:]+\.\w+)(?::(?P<line>\d+))?[\]:]'
        # A finding under a heading that names its file.
        - '^(?:##\[(?:error|warning)\])?\s+(?P<line>\d+):\d+\s+(?:error|warning|✖|⚠)\s|^\s*(?P<line>\d+) \| ERROR |^  (?P<line>\d+) {3,}[A-Z]'
        # Formatters and diffs name only the file.
        - '(?:^[Ww]ould reformat:? |^\[warn\] |^diff --git a/|^--- a/|^\+\+\+ b/|^file: |^ERROR in |^\s*ERROR: |Merge conflict in )(?P<file>[\w@.+/\\-]+\.[A-Za-z]\w{0,9})(?:\s|$)'
        - '"(?:path|file|filename)": ?"(?P<file>[^"]+\.\w+)".*?"(?:line|row)": ?(?P<line>\d+)'
      above:
        - '^ERROR\S* in (?P<file>\S+\.\w+) (?P<line>\d+):'
        - '^\s*(?:E +)?File "(?P<file>[^"<]+)", line (?P<line>\d+)'
        - '^In (?P<file>\S+) line (?P<line>\d+):'
        - 'panicked at (?P<file>\S+\.rs):(?P<line>\d+):\d+:$'
        - '^  Line {3,}(?P<file>\S+\.php)\b'
        - '^(?:FILE: )?(?P<file>(?:[A-Za-z]:)?[\w@.+-]*[/\\][\w@.+/\\\[\]()-]*\.[A-Za-z]\w{0,9})$'
        # Not a line of Go, which above a message is where a Ginkgo spec begins.
        - '^(?P<file>(?:[A-Za-z]:)?[\w@.+-]*[/\\][\w@.+/\\\[\]()-]*\.(?:[A-Za-fh-z]|g[^\Wo]|go\w)\w{0,9}):(?P<line>\d+)$'
      files:
        - '^.*(?:^|[\s(''"\x60])(?P<file>(?:[A-Za-z]:)?[\w@.+/\\-]*\w\.(?:go|py[ix]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|java|kts?|scala|groovy|gradle|clj[sc]?|rs|c|cc|cpp|cxx|cu|h|hh|hpp|m|mm|swift|cs|fs|vb|rb|rake|erb|php|pl|pm|t|exs?|erl|hs|ml|lua|[Rr]|jl|dart|zig|nim|sol|sh|bash|bats|ps1|sql|proto|tf|ya?ml|json|toml|xml|html|s?css|less|mdx?|rst|tex|txt|cmake|mk|bzl|bazel|feature))(?:[)''"\x60,:]|\.?(?:\s|$))'
        - '(?:^|[\s(''"\x60])(?P<file>[\w@.+/-]*(?:go\.(?:mod|sum)|\w\.lock))(?:[)''"\x60,:]|\.?(?:\s|$))'
      foreign:
        - '(?:^|/)(?:node_modules|site-packages|dist-packages|vendor|gems|\.?venv|\.tox|\.cargo|\.rustup|\.m2|\.gradle|\.cache|hostedtoolcache|_temp|_actions)/'
        - '^/(?:usr/(?:lib|local|include|share|bin|src/(?:linux|kernels)[^/]*)|lib|rustc)/|/go(?:lang)?[\d.-]*/src/[a-z]+/|/pkg/mod/|/lib/(?:python|pypy|ruby)[\d.]*/|@v\d+\.\d'
        - '^(?:internal/(?:modules|process|timers)|library/(?:core|std|alloc))/|^(?:_testmain|testing)\.go$|^(?:runtime|testing|reflect)/\w+\.(?:go|s)$'
        - '^(?:java|javax|jdk|sun|kotlin|kotlinx|scala|groovy|junit|com/sun|reactor|io/netty)/'
        - '^org/(?:junit|testng|opentest4j|hamcrest|assertj|mockito|gradle|codehaus|scalatest|spockframework|springframework|apache/maven)/'
      roots:
        - '^(?:[A-Za-z]:/a|/(?:home|Users)/runner/work|/__w|.*/_work)/[^/]+/[^/]+/'
        - '^(?:/(?:home|Users)/travis/build|/builds)/[^/]+/[^/]+/'
        - '^(?:.*/src/)?(?:github\.com|gitlab\.com)/[^/]+/[^/]+/(?:v\d+/)?'
        - '^(?:.*/src/)?(?:sigs\.k8s\.io|k8s\.io|golang\.org/x|go\.etcd\.io|istio\.io|knative\.dev)/[^/]+/'
        - '^/(?:github/workspace|workspace|usr/src/app|home/circleci/[^/]+|src|app|code)/'
        # A copy elsewhere, as in a container, is known by the directories at the top of most repositories.
        - '^(?:/(?:opt|build|root|srv|mnt|(?:home|Users)/[^/]+))?/[^./][^/]*/(?P<file>(?:src|tests?|pkg|cmd|internal|crates|packages)/)'
