# Lines that say whether a rule's hit, on or near them, can be the cause.
version: 1
layout:
  clues:
    - kind: assertion
      lines:
        - '(?:^|[\s(\[])(?:Expected|[Aa]ctual|[Ww]ant(?:ed)?|Received|[Ee]xpecting)(?: \w+)? *[:=]'
        - '(?:^|[\s\[])expected(?: \w+)? *[:=]'  # in brackets it is as often the size of a download
        - '\b[Ee]xpected\b.*\b(?:got|but|to (?:be|equal|eq|match|contain|have|include|throw))\b|\bgot\b.*\b(?:want|wanted|expected)\b|\bwant\b.*\bgot\b'
        - 'Assertion(?:Failed)?Error|ComparisonFailure|[Aa]ssertion (?:.* )?failed'
        - '\bassert(?:_\w+|[A-Z]\w+)?!?[ (.]|\bexpect\('
        - '^\s*(?:left|right): '
        - '^\s*\d+ pixels \(ratio [\d.]+ of all image pixels\) are different'
        - '^\s*[-+] {2,}\S|^\s*[-+]\s+["\x60]|^[-+]\t'
        - 'does not contain |DID NOT RAISE|, want \S|^[#\s]*got: |^  Difference \(- actual|^\s*\S+ [!=]== \S+$'
        # A test's source, and its name.
        - '^> {3,}\S|^\s*> *\d+ \| '
        - '^\s+--- FAIL: |\[It\] '

    - kind: retry
      lines:
        - '(?i)(?:^|[^a-z ]|(?:^|[^rt]) |(?:[^e]r|[^o'']t) )retrying(?:$|[^\w ]| (?:$|[^t]|t[^i]))'  # but not "after retrying", "not retrying" or "retrying timed out", which are final
        - '(?i)\b(?:will|going to) (?:be )?(?:retry|retried|try again)\b'
        - '(?i)\btrying again\b'
        - '(?i)\bbefore (?:the )?(?:next )?(?:retry|attempt)\b'
        - '(?i)\bretry in \d'
        - '(?i)\b[1-9]\d* (?:tries|try|retries|attempts?) (?:remaining|left)\b'
        - '(?i)\b(?:retry(?: attempt)? #?\d+|attempt #?[2-9])(?: ?/ ?\d+| of \d+)?\W*$'
        - '(?i)\b(?:attempt|try) #?\d+\b.*\bfailed\b.*\b(?:sleep|wait|again|back)'
        - '^Ign:\d+ |^(?:##\[warning\]|Warning: )Attempt \d+ failed\. Reason: '  # a retry action, which says "Final attempt" when it gives up
        # The step does without what it could not get.
        - '(?i)\bfalling back\b|\busing (?:an? |the )?fallback\b|\b(?:continuing|proceeding) (?:anyway|without)\b'
        - '\bError \d+ \(ignored\)$|^\++ (?:true|:)$|^\.\.\.ignoring$'

    # Each is a whole line. A loop that names anything but a fetch may be waiting for the job's
    # own server, and one that says more may go on without what it could not get.
    - kind: exhausted
      lines:
        - '(?i)^\W*(?:error\W+)?(?:(?:download|install|installation|pull|push|clone|fetch|upload|command) )?(?:failed|giving up) after (?P<tries>\d+) (?:attempts|tries|retries)\W*(?:exiting|aborting)?\W*$'
        - '(?i)^\W*(?:error\W+)?(?:failed|unable) to (?:download|install|pull|push|clone|fetch|upload)\b.* after (?P<tries>\d+) (?:attempts|tries|retries)\W*(?:exiting|aborting)?\W*$'
        - '(?i)^\W*(?:error\W+)?(?:all (?:(?P<tries>\d+) )?(?:attempts|retries) failed|max(?:imum)? (?:retries|attempts) (?:reached|exceeded))\W*(?:exiting|aborting)?\W*$'
        - '^Attempt (?P<tries>\d+) failed and there are no more attempts left!$'

    - kind: recovery
      lines:
        - '^\s*Successfully (?:installed|built|tagged|pulled|downloaded|fetched) '
        - '(?i)\b(?:retry|attempt(?: #?\d+)?|download|fetch|pull|connection) (?:succeeded|successful|established)\b'
        - '(?i)\bsucceeded (?:on|after) (?:retry|attempt|\d+ (?:attempts|retries|tries))'
        - '^(?:Status: )?Downloaded newer image for '
        - '^Download (?:completed?|finished)\b|^Downloaded successfully'
        - '^added \d+ packages'
        - '\bBUILD SUCCESS|^Finished: SUCCESS|^Job succeeded|Reporting job state ''succeeded'''
        - '^=+ \d+ passed(?:, \d+ (?:skipped|deselected|xfailed|warnings?))* in '
        - '^\s+Finished .*target\(s\) in '
        - 'Completed (?:aborted )?upgrade to |msg="?Install complete!'

    - kind: command
      lines:
        - '^\++ [\w./\[:'']'
        - '^\$ \S'
        - '^(?:##)?\[command\]'
        # npm begins a script, and Docker an instruction.
        - '^> [\w@/.-]+@\d\S* \S|^Step \d+/\d+ : [A-Z]'
        - '^##\[(?:group|endgroup|debug)\]'
        - '^\[[\w:-]+\] \$ \S|^task: \[[\w:-]+\] \S|^nox > (?:Running session |[a-z./])'

    - kind: trace
      lines:
        - '^\s+at \S.*(?:\)|:\d+|\]|\{)$'
        - '^\s+\.\.\. \d+ (?:more|common frames omitted)'
        - '    raise \w|^\s+(?:if \(.*\) )?throw new \w*Error\('
        - 'msg="?-{10,}"?$|^-{5,} (?:>> )?(?:begin |end )?[Cc]aptured .* -{5,}$'
        - '^\s*(?:During handling of the above exception|The above exception was the direct cause)'
        - '^(?:error: )?(?:[Ss]tack )?[Bb]acktrace:$|^\s+\d+: +(?:0x\w+ - )?<?\w+::\S+$'
        - '^ +(?:→ *)?\d+│|^\s*\+ (?:CategoryInfo|FullyQualifiedErrorId) +:|^At (?:line:|\S+:)\d+ char:\d+$'
        # curl's meter, until it is full.
        - '^\s*(?:% Total +% Received |Dload +Upload )|^ +\d\d? (?: *[\d.]+[kMG]? ){7}[-\d: ]+[\d.]+[kMG]?$'
        - '^[\s*{}]*(?:\[\d+ bytes data\]$|TLSv1\.\d \((?:IN|OUT)\), )'  # and its log
        # The page that a server sent with its error.
        - '^\s*<(?:!DOCTYPE|!--|/?(?:html|head|body|title|meta|h[1-6]|p|center|hr|div|span)\b)|^error code: (?:1\d{3}|5\d\d)$'
        - '^\s*<\?xml .*<Code>BlobNotFound<'
        - '^\s+(?:from|#) \S+:\d+:in '
        - '^\s+/\S+\.(?:go|s):\d+(?: \+0x\w+)?$'
        - '^(?:created by )?[\w./-]+\.[\w.()*]+\((?:0x|\{0x|\.\.\.|\)$)'
        - '^\w{3} \d\d [\d:.]+ (?:- \S+\s+)?[IW] (?:ns|namespace|node|clusteroperator|clusterversion)/'
        - '^\* \d{4}-\S+Z \d+x '
        # A place alone, beside its message.
        - &place '^\s*(?:--> )?[\w@.+/\\-]+\.[A-Za-z]\w*:\d+:\d+:?$'
        - '^[│ ]*on \S+\.tf line \d+(?:, in .*)?:$'
        - '^@@ -\d.* @@'
        - '^\s*>? *\d+ \| (?:$|[^E]|E[^R])|^\s+\| +\^'  # but PHP_CodeSniffer's findings are numbered so too
        - '^in (?:function|call from) \w+:'
        - '^\s*In \[\w+\] at: |^#\s+at \S+ line \d+\.$|^# +\(?(?:in test file|from function) '
        - '^goroutine \d+ \['
        - '^Call Stack \(most recent call first\):$|^  \S*(?:\.cmake|CMakeLists\.txt):\d+\S* \(\w+\)$'
        - '^Stacktrace:$|^ +\[\d+\] (?:[\w.!#"]+(?:\(|$)|\(::|top-level scope$|macro expansion$)|^ +@ (?:\S+ )?\S+\.jl:\d+'
        # What .NET wraps the reason for a failed request in.
        - '  (?:An error occurred while sending the request|The SSL connection could not be established, see inner exception)\.$'
        - '^\s+\S+\.(?:bzl|bazel):\d+:\d+: in (?:<toplevel>|\w+)\s*$'
        - '^\s+<bool>: (?:true|false)$'
        - '(?:^(?:\[ERROR\]|Error:|npm ERR!|npm error|ERRO\[\S+\])|(?:^|\d +)level=error)\s*$'
        - 'To see the full stack trace|Re-run Maven using|For more information about the errors|\[Help \d\] http|^\[ERROR\] -> \[Help|After correcting the problems|mvn <(?:args|goals)> -rf |you can use --ignore-errors'
        - 'Run with --(?:stacktrace|info|scan)|Get more help at'
        # What Docker's actions and GitLab's runner print after a command failed.
        - '^(?:builder-[\w-]+|default)/[\w-]+/[a-z\d]{25}$|^Build summary (?:supported!|disabled|requires |is not yet supported)'
        - '^WARNING: \S+: no matching files|^ERROR: No files to upload\s*$'
        - '^If you need to ignore this error|A complete log of this run|This is probably not a problem with npm'

    - kind: frame
      lines:
        - '^\s+File ".*", line \d+'
        - '^\s*Traceback \(most recent call last\):$'

    - kind: cleanup
      lines:
        - '^\++ (?:clean_?up|tear_?down|kind (?:export logs|delete cluster)|docker[ -]compose (?:.* )?(?:down|logs))\b'
        - '^(?:Exporting logs for cluster|Deleting cluster) "'
        - '(?i)^\W*(?:cleaning up|tearing down|running cleanup)\b'

    - kind: local
      lines:
        - *place
        - '^curl: \(22\) The requested URL returned error: 40\d| ERROR 40[0-5]: [A-Z]'
        - '^(?:Error:|\[ERROR\])(?: \S+)? \S+\.\w+:\d+:\d+$'
        - '(?i)\b(?:unknown|unrecognized|invalid|illegal) (?:shorthand )?(?:flag|option|subcommand)\b|flag provided but not defined|unrecognized arguments'
        - ': unbound variable$|: bad substitution$|: line \d+: (?:syntax error|unexpected EOF while|\S+: command not found)'
        - '^(?:Name|Syntax|Indentation|Reference|UnboundLocal|Key|Index|Attribute|ZeroDivision)Error: |:in \S.* \((?:Name|NoMethod|Key|Index|ZeroDivision)Error\)$'
        - '^TypeError: (?:Cannot read|unsupported operand|.* is not a function|.*NoneType)'
        - '^  (?:No content details recorded for|No download info given for|Content \S+ already populated in|Failed to checkout tag:) '  # CMake's FetchContent
        - '\*\*\* (?:missing separator|No rule to make target)|^CONFLICT \('
        - '^diff --git |^@@ -\d.* @@|(?i:\b(?:is|are) (?:out of date|not up.to.date|not formatted)\b.*\b(?:run|generate|update)\b)'
        # A check's verdict, which shows that the step got as far as running it.
        - '(?i)\bwarnings?,? (?:being )?treated as errors?\b'
        - '(?i)\bcoverage\b.*\b(?:too low|below|less than|failure|not (?:met|reached)|does not meet|decreased|dropped)\b'
        - '(?i)\bfound [1-9]\d* (?:problem|violation|issue|offense|vulnerabilit)|\bexceeds (?:the )?(?:size limit|budget|threshold)'
        - '== ERROR SUMMARY: [1-9]|^Vulnerability #\d+: GO-|^ESLint found too many warnings|^[1-9]\d* issues? found\.'
        - '^Aborted with \d+ (?:\w+ )?warnings in .?strict|^Your code is affected by [1-9]|^the input device is not a TTY|\bgit is (?:currently )?in a dirty state'

    - kind: transfer
      lines:
        - '(?i)download|upload|transfer closed|fetch|\bpull|\bpush|\bclon(?:e|ing)|checkout|\binstall|\bresolv|dependenc|retriev|registry|repositor|\bremote\b|synchroniz|mirror|\bimage|provision'
        - '(?i)network|connect|proxy|socket|stream error|request|response|http|\burl|\btls|\bssl|\bEOF\b|end.of.(?:file|stream)|time.?out|timed out|deadline|retries|attempts|unavailable|quota'
        # What build tools print between their heading and the reason.
        - 'subprocess-exited-with-error|did not run successfully|^Execution failed for task |^A problem occurred |Error in source\(\) method'

    # Not "missing" or "not found", which a failed download leads to, nor 400, 403 and 409, which
    # rate limits and quotas answer.
    - kind: refusal
      lines:
        - '(?i)\b4(?:0[1245]|1[03]|22)\W{1,3}(?:Unauthori[sz]ed|Payment|Not Found|Method Not|Gone|Payload|Request Entity|Unprocessable|Validation|Client Error)'
        - '(?i)(?:error|status|code|response|\bHTTP)\W{1,3}E?4(?:0[1245]|1[03]|22)(?:$|[^\w.:/-]|[.:](?:$| ))'
        - 'returned error: 400\b|\b200 response: got 40[14]\b|\bmanifest unknown\b|^\W*(?:\w+: )?ERROR: \S+/\S+: not found$'
        # Who may do what.
        - '(?i)\b(?:permission|access) (?:to \S+ |is )?denied\b|^\W*(?:denied|unauthorized): |\bnot (?:authorized|accessible by)\b|\bdoes not have (?:permission|access)\b'
        - '(?i)\b(?:bad credentials|authentication (?:failed|required)|password required|could not read (?:Username|Password))\b|\[remote rejected\]'
        # A limit that outlasts a retest.
        - '(?i)\btry again (?:tomorrow|in \d+ (?:hours|days))\b'
        # What goes with what.
        - '(?i)\b(?:requires|needs) (?:at least |an? |newer )*[\w.+/-]+ (?:version\b|[>~^=]+ ?v?\d|v?\d[\d.]*\+? or )'
        - '(?i)\b(?:does|do)(?: not|n.t) (?:satisfy|support|accept|allow|conform)\b|\bversions? (?:mismatch|conflict)|\btoo (?:old|new|large)\b|\bexec format error\b'
        - '(?i)\bno longer (?:work|support)|\b(?:been|is|was) (?:retired|sunset)\b|\bincompatible with\b|\bGLIBC(?:XX)?_[\d.]+. not found'
        # What a tool was given.
        - '(?i)\b(?:invalid|illegal|unknown|unrecogni[sz]ed|unsupported|no such) (?:\w+ )?(?:tag|reference|argument|option|command|value|name|version|config\w*|syntax|field|key|type|metadata|requirement)s?\b'
        - '(?i)\b(?:is|are) not (?:a valid (?:\w+ )?(?:version|name|value|option)|allowed|permitted|defined|set)\b|\bmust (?:not )?(?:be|have|contain|use|specify)\b'
        - '\bTypeError: (?:[^fFtN]|f[^e])'  # fetch throws these too
        - '\bUnrecognized named-value: |\bInvalid workflow file\b|\bcontains syntax errors\b'
        # What a check asks of the change.
        - '(?i)\bplease (?:add |commit |format |update the |run \W?(?:make|npm|yarn|pnpm|cargo|go|\./))|\bchangelog (?:entry|file)\b|^ \d+ files? changed, |\bdisallowed\b'
        - '\bYou have [1-9]\d* (?:\w+ ){0,2}(?:violation|issue|error)s?\b|\b[Vv]iolations were found\b'

    - kind: sequel
      lines:
        - '(?i)\b(?:(?:fail(?:ed|ure|ing)?|unable|not able) to|could ?n[o'']t|can(?:no|'')t|(?:error(?: occurred)?|failed)(?: while| when| during)? \w+ing|gave up|giving up|abort)'
        - '(?i)\bexit|non-?zero|\bsubprocess|cancel|interrupt|\b(?:build|step|job|task|command|process|script|setup|execution|pod|container)s?\b.*\b(?:failed|failure)\b'
        - '(?i)no such (?:file|package)|not found|is not (?:recoverable|install)|^Caused by: |^ +cause: |^Reason: '
        # What is made of a download that broke off, or of an error page.
        - '(?i)\binvalid (?:(?:tar )?magic$|(?:gzip|tar) header|index-pack output|character .<. )|zip: not a valid zip file'
        - '^ ✗ Ensuring node image \('
        - '(?i)^(?:please|to avoid this,) set (?:the |a )?\W?(?:GITHUB|GH)_(?:API_)?TOKEN\b'  # advice on a rate limit

    - kind: external
      lines:
        - '(?i)connection (?:reset|refused|timed out|closed|aborted|broken)|\bE(?:CONNRESET|CONNREFUSED|TIMEDOUT|AI_AGAIN|NOTFOUND|NETUNREACH|HOSTUNREACH)\b|socket hang up'
        - '(?i)i/o timeout|handshake timeout|(?:read|connect|request|operation|socket|urlopen error|TimeoutError:) time(?:d ?)?out|network is unreachable|no route to host|broken pipe'
        - '(?i)could not resolve host|name resolution|no such host|UnknownHost|\wConnectionError|name or service not known|no address associated with|network (?:error|connection|failure)'
        - '(?i)https://\S+ 50[0234] |service unavailable|bad gateway|gateway time-?out|internal server error|too many requests|rate limit|quota exceeded|\b(?:status|code|HTTP(?:/[\d.]+)?)\W{1,3}(?:429|5\d\d)\b'
        - '(?i)no space left|cannot allocate memory|signal: killed|^Killed$|exit(?:ed with)? (?:code|status):? (?:137|143)\b|lost communication|shutdown signal'
        - '\b(?:Error|ERROR|got|returned) (?:429|50[0234])\b|aborted pending request|[Pp]eer disconnected|connection appears to be offline|[Rr]etry later'
        - '\b5\d\d Server Error|TypeError: fetch failed|[Ff]ailed (?:to download|downloading)|ended prematurely|Premature close|[Ee]rror downloading \[?http|n.t be downloaded|Failed to fetch results from|[Tt]ry again later'
        - 'curl: \((?:[67]|1[68]|28|35|5[256]|92)\) |[Ii]ncomplete ?[Rr]ead|\]fetch failed|upstream connect error|stream error: |-> 5\d\d\b|Corrupted download|^\s*<(?:HTML|!DOCTYPE)\b'
        - '[Tt]imed out (?:while|waiting for) (?:start|container|server|.* to (?:start|boot|be ready))|deadline has elapsed|Container(?:Launch|Fetch)Exception|validate token: Timeout|InternalServerError'
        - 'The connection to the server api\.\S+ was refused|Cannot connect to the Docker daemon|ddmlib\.\w+Exception|Failed to notarize'
        - 'cmd: Can.t find service: |before system providers are installed'
        - 'qemu: uncaught target signal|unable to upgrade connection: |Worker exited unexpectedly|filesystem layer verification failed'
        - 'Disconnected.*(?:because no message in|ping timeout)|Browser did not produce websocket url|fetching ambient OIDC credentials|Failed to retrieve information about .* from remote source'
        - '(?i)check your (?:internet |network )?connection|can ?not be reached|ConnectTimeout|timeout while waiting for state|LimitExceeded|could not download'
        - 'code = Unavailable desc|the object has been modified|Insufficient \w+ quota|invalid or corrupted (?:database|package)|[Rr]esource temporarily unavailable|download (?:failed|error)|Preparation failed: '
        - 'being used by another process|\(os error 32\)|\bEBUSY\b|ZipException|Failed to get ID Token|Mach error -308|(?:Failed|Unable) to boot |Download of \S+ timed out'
        - '(?i)\bquota\b.*\b(?:exceed|increase)|\bincrease\b.*\bquota\b|exceeding quota|is currently in progress|couldn.t connect to|multiple attempts to download'
        - 'unable to access \S+://\S+(?:$| [^T]| T[^h]| The requested URL returned error: (?:429|5))'  # a 403 or a 404 will not pass
        - 'remote end hung up|closed by remote host|HttpError\]?: <|temporarily disabled|early EOF|error writing (?:layer )?blob|"(?:code|status)": ?5\d\d\b'
        # A connection that broke off, in the words of the common HTTP libraries.
        - '(?i)server (?:returned nothing|disconnected)|empty reply from|(?-i:Could not connect to)|other side closed|peer closed connection|remote end closed|HttpConnectionClosing'
        - '(?i)premature (?:end of Content-Length|EOF)|response with \d+ bytes missing|Content-Length mismatch|body from connection|Read error \(|status was .(?:429|5\d\d)|unable to access index|exception: Unable to load the service index'
        # The toolchain's own crash.
        - '(?i)internal compiler error|compiler unexpectedly panicked|PLEASE submit a bug report|/compiler/rustc_\w+/|^query stack during panic'
        # A step of a test that has a cluster.
        - '^Link to step on registry info site|\] Step \S+ failed after |failed to generate asset'

    # The level comes first, or after a time and a logger's name.
    - kind: minor
      lines:
        - '^(?:[^A-Za-z]|\d[TZ]|\d[AP]M){0,40}(?:(?:\[[\w.-]+\]|[a-z][\w.-]* -|[a-z]+) +)?\[?(?:WARN(?:ING)?|WRN|INFO|INF|DEBUG?|DBG)\b'
        - '^(?:[^A-Za-z]|\d[TZ]){0,40}(?:[Ww]arn(?:ing)?|[Ii]nfo|[Dd]ebug)(?::|\])|^warning [^•]|^\s*⚠'
        - '^(?:\S+=\S+ ){0,2}level=(?:warn|info|debug)|^\{[^{]*"(?:level|severity)": ?"(?i:warn|info|debug)|^[WI]\d{4} \d\d:'

    - kind: tagged
      lines:
        - '^npm (?:ERR!|error) |^gyp ERR! |^\[(?:ERROR|error)\] |^E: |^fatal: |^##\[error\]'
        - '^(?:time="\S+" )?level=\w+ |^(?:ERRO|FATA)\[|^[EF]\d{4} \d\d:|^\d{4}/\d\d/\d\d \d\d:|^\{"'
