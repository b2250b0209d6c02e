# Mistakes in how a job is set up, which many projects make. Each is a last resort, since
# tools also print these words as warnings, or after an outage. The examples are composed.
version: 1
rules:
  - id: setup-credentials
    title: The job lacks a token, a key or a login
    class: code
    general: true
    last_resort: true
    advice: Pass the secret to the step. Runs for forks and for Dependabot get no secrets, so they may have to skip it.
    match:
      output:
        - '(?i)\b(?:(?:could not|unable to) (?:load|locate|find)|no (?:valid|existing|basic auth)) (?:default )?credential'
        - '(?i)\b(?:token|authentication|login) (?:is )?required\b'
        - '(?i)\b(?:(?:are|is) not (?:authenticated|logged in)|requires you to be logged in|failed to authenticate, have you run|invalid authentication)\b'
        - '(?i)\b(?:set|provide|supply) (?:an? |the )?\W?\w*_(?:TOKEN|KEY|SECRET|PASSWORD)\b'
        - '(?:Cannot perform an interactive login from|Not all values are present\. Ensure|\binvalid-publisher\b|\bAccess denied for user )'
        - '"https://\S+/v2/\S+": (?:denied|unauthorized)\b'
        - '(?:signing failed: No secret key|Load key "\S+": (?:error in libcrypto|invalid format)|error: No (?:signing certificate|profiles for) )'
    examples:
      - log: 'Error: Could not load credentials from any providers'
      - log: 'error -- Commit creating failed: {"message":"Token required because branch is protected"}'
      - log: 'Failure: you are not authenticated for registry.example.'
      - log: 'To deploy, set the DEPLOY_TOKEN environment variable.'
      - log: 'Error: Cannot perform an interactive login from a non TTY device'
      - log: 'Error response from daemon: Head "https://registry.example/v2/shop/cart/manifests/1": denied: denied'
      - log: 'gpg: signing failed: No secret key'
      - {matches: false, log: 'Login Succeeded'}

  - id: setup-not-executable
    title: A script that the job runs is not executable
    class: code
    general: true
    last_resort: true
    advice: Run git update-index --chmod=+x on it, and push. If it has Windows line endings, convert them.
    match:
      output:
        - '(?:^|: )\./[\w./-]+: Permission denied$'
        - '(?:\^M: bad interpreter|env: .\w+\\r.: No such file)'
    examples:
      - log: '/home/runner/work/_temp/4c3f.sh: line 1: ./gradlew: Permission denied'
      - log: './ci.sh: /bin/bash^M: bad interpreter: No such file or directory'
      - {matches: false, log: 'git@git.example: Permission denied (publickey).'}

  - id: setup-needs-terminal
    title: A command asked a question, and a job has no terminal
    class: code
    general: true
    last_resort: true
    advice: Give the command its option for running unattended, such as -y, or drop docker's -t.
    match:
      output:
        - '(?:the input device is not a TTY|\[Y/n\] Abort\.|sudo: a terminal is required|cannot open .?/dev/tty\b)'
    examples:
      - log: 'Do you want to continue? [Y/n] Abort.'
      - {matches: false, log: 'debconf: falling back to frontend: Teletype'}

  - id: setup-git-checkout
    title: The checkout lacks what a git command needs
    class: code
    general: true
    last_resort: true
    advice: A job's checkout is shallow and detached, and has no author. Fetch more history, name the branch, or set user.name and user.email.
    match:
      output:
        - '\bfatal: (?:empty ident name|unable to auto-detect email address|You are not currently on a branch|No names found|No tags can describe|\S+ no merge base|Not a valid (?:object|commit) name)'
        - '\bfatal: \S+ is not a commit and a branch '
    examples:
      - log: 'fatal: origin/main...HEAD: no merge base'
      - {matches: false, log: "You are in 'detached HEAD' state."}
      - log: 'fatal: ''origin/cart'' is not a commit and a branch ''cart'' cannot be created from it'

  - id: setup-toolchain
    title: The job's tools are not the ones that the project needs
    class: code
    general: true
    last_resort: true
    advice: Install the version that the message asks for. If the change did not touch it, the runner's image has moved on.
    match:
      output:
        - '(?:Multiple versions of pnpm specified|However the current global version of Yarn is|Your Ruby version is \S+ but your Gemfile)'
        - '(?:lock file version \d+ requires|You must install or update \.NET|have not accepted the license agreements|error: externally-managed-environment)'
        - '(?:This version of \w+Driver only supports|Executable doesn.t exist at \S*ms-playwright|No usable sandbox!|Running as root without --no-sandbox)'
        - '(?:no matching manifest for \S+ in the manifest list|action is only supported on Linux|There are no enabled repositories in)'
        - '(?:failed to detect containerd snapshotter|no Qt platform plugin could be initialized|\bmodule requires Go 1\.)'
    examples:
      - log: 'Error: Multiple versions of pnpm specified:'
      - log: 'error: externally-managed-environment'
      - log: 'session not created: This version of ChromeDriver only supports Chrome version 114'
      - log: 'no matching manifest for linux/arm64/v8 in the manifest list entries'
      - {matches: false, log: 'Your Ruby version is 3.3.0'}
      - log: 'ERROR: failed to detect containerd snapshotter'
