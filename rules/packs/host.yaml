# The machine that runs the job. A job can fill its own disk, so that earns no
# retest; a kill or a timeout with no stated reason has no rule. The examples are composed.
version: 1
rules:
  - id: host-disk-full
    title: The machine ran out of disk space
    class: infra
    tags: [machine]
    general: true
    retest: false
    advice: Free space earlier in the job, or use a larger machine. A rerun helps only where the machines differ.
    match:
      any:
        - status: &full
            - 'IOException: [Nn]o space left on device'
            - 'Errno 28\] [Nn]o space left on device'
            - '^\[ERROR\] No space left on device'
            - 'ENOSPC: [Nn]o space left on device'
            - '(?:write|mkdir|open|copy_file_range|symlink) \S*/\S*: [Nn]o space left on device'
            - '[Ww]rite error: [Nn]o space left on device'
            - '[Cc]annot (?:write|create|mkdir|open)[^:]*: [Nn]o space left on device'
            - 'error writing [^:]*: [Nn]o space left on device'
            - 'final link failed: [Nn]o space left on device'
            - 'output stream: [Nn]o space left on device'
            - 'failed to (?:write|copy|register layer|extract).*[Nn]o space left on device'
            - 'No space left on device \(os error 28\)'
            - 'There is not enough space on the disk'
            - 'You don.t have enough free space in /'
        - regex: *full
        # The linker maps its output into memory, so a full disk ends it with a signal.
        - sequence:
            - contains: No space left on device
            - contains: 'ld terminated with signal 7 [Bus error]'
          within: 20
        # cargo takes a full disk for trouble with the network, and may end with another error.
        - sequence:
            - regex: '^warning: spurious network error.*(?:No space left on device|[Nn]ot enough (?:disk space|space on the disk))'
            - regex: '^error: failed to (?:get|download|fetch|load source|query replaced|update|sync)'
          within: 20
    examples:
      - log: 'compile: writing output: write /tmp/go-build1/b9/_pkg_.a: no space left on device'
      - status: 'System.IO.IOException: No space left on device : ''/home/runner/runners/_diag/Worker_1.log'''
      - log: 'ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device'
      - log: 'Error: ENOSPC: no space left on device, write'
      - log: 'fatal: write error: No space left on device'
      - log: 'tar: dist/cart: Cannot write: No space left on device'
      - log: "cp: error writing 'dist/cart.img': No space left on device"
      - log: '/usr/bin/ld: final link failed: No space left on device'
      - log: 'LLVM ERROR: IO failure on output stream: No space left on device'
      - log: 'failed to register layer: write /usr/lib/libcart.so: no space left on device'
      - log: 'error: failed to build archive: No space left on device (os error 28)'
      - log: 'System.IO.IOException: There is not enough space on the disk.'
      - log: "E: You don't have enough free space in /var/cache/apt/archives/."
      - {matches: false, log: 'update map: no space left on device'}
      - log: '[ERROR] No space left on device'
      - log: |
          warning: spurious network error (3 tries remaining): cannot extend packfile 'D:/cargo/git/db/cart/pack_1': Not enough disk space; class=Os (2)
          error: failed to get `cart` as a dependency of package `shop v0.1.0`
      - matches: false
        log: |
          warning: spurious network error (3 tries remaining): cannot extend packfile '/cargo/git/db/cart/pack_1': No space left on device; class=Os (2)
          error: could not compile `shop` (lib) due to 1 previous error
      - log: |
          error: failed to build archive: No space left on device (os error 28)
          collect2: fatal error: ld terminated with signal 7 [Bus error], core dumped

  - id: host-gpu-full
    title: The machine's GPU had no memory left
    class: infra
    tags: [machine]
    general: true
    retest: false
    advice: See what else is using the runner's GPU. If nothing is, the change needs more memory than before.
    # The driver's answer. A framework that cannot fit its own tensors says so in other words.
    match:
      output:
        - 'CUDA error: out of memory'
        - 'CUDA_ERROR_OUT_OF_MEMORY'
    examples:
      - log: 'RuntimeError: CUDA error: out of memory'
      - log: 'failed call to cuInit: CUDA_ERROR_OUT_OF_MEMORY: out of memory'
      - {matches: false, log: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 GiB'}

  - id: host-docker-down
    title: The job's Docker daemon did not start
    class: infra
    tags: [machine]
    general: true
    retest: false
    advice: Check that the job asks for Docker. If it does, run it again.
    match:
      regex:
        - 'Cannot connect to the Docker daemon at'
        - 'error during connect: .*docker_engine'
    examples:
      - log: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?
      - log: 'error during connect: Get "http://%2F%2F.%2Fpipe%2Fdocker_engine/v1.24/version": open //./pipe/docker_engine: The system cannot find the file specified.'
      - {matches: false, log: 'Waiting for docker to be ready, sleeping for 1 seconds.'}

  - id: host-file-busy
    title: A file was still in use by another process
    class: flake
    general: true
    advice: This is a race with a fork or a system scanner. Have the command retry.
    match:
      regex:
        - 'fork/exec \S+ text file busy'
        - 'Text file busy \(os error 26\)'
        - 'kind: ExecutableFileBusy'
        - 'spawn ETXTBSY'
        - 'hdiutil: (?:\w+ failed|couldn.t (?:eject|unmount) \S+) - Resource (?:busy|temporarily unavailable)'
    examples:
      - log: 'fork/exec /tmp/build1/helper: text file busy'
      - log: 'error: could not execute process `target/debug/build/cart-1a2b/build-script-build`: Text file busy (os error 26)'
      - log: 'Error: Os { code: 26, kind: ExecutableFileBusy, message: "Text file busy" }'
      - log: 'Error: spawn ETXTBSY'
      - log: 'hdiutil: create failed - Resource busy'
      - {matches: false, log: 'fork/exec /tmp/build1/helper: exec format error'}

  - id: host-port-taken
    title: A randomly chosen port was taken before it was used
    class: flake
    general: true
    advice: Listen on port 0 and keep the listener, rather than choosing a free port first.
    match:
      all:
        - regex: 'listen (?:tcp|udp)[46]? \S*:(?:3[3-9]|4\d)\d{3}: bind: address already in use'
        # People choose round numbers.
        - not: {output: '(?:00|3333|4444): bind: address already in use'}
    examples:
      - log: 'listen tcp 127.0.0.1:41873: bind: address already in use'
      - {matches: false, log: 'listen tcp :8080: bind: address already in use'}
      - {matches: false, log: 'listen tcp :40000: bind: address already in use'}

  - id: host-compiler-killed
    title: A compiler was killed, most likely for want of memory
    class: infra
    tags: [machine]
    general: true
    retest: false
    whole_job: true
    symptoms: [actions-runner-lost]
    advice: Build fewer things at once, or use a larger machine. A rerun helps only where the machines differ.
    match:
      any:
        - regex: &killed
            - 'fatal error: Killed signal terminated program'
            - 'internal compiler error: Killed'
            - 'ld terminated with signal 9'
            - '/(?:compile|link): signal: killed'
            - 'rustc .*\(signal: 9, SIGKILL'
        # Ninja names the target and the command first.
        - sequence:
            - regex: '^FAILED: '
            - regex: *killed
          within: 2
    examples:
      - log: 'g++: fatal error: Killed signal terminated program cc1plus'
      - log: 'g++: internal compiler error: Killed (program cc1plus)'
      - log: 'collect2: fatal error: ld terminated with signal 9 [Killed]'
      - log: 'mod.example/cart: /usr/local/go/pkg/tool/linux_amd64/compile: signal: killed'
      - log: "  process didn't exit successfully: `rustc --crate-name cart src/lib.rs` (signal: 9, SIGKILL: kill)"
      - {matches: false, log: 'signal: killed'}
      - log: |
          FAILED: cart.cpp.o
          /usr/bin/c++ -O2 -o cart.cpp.o -c cart.cpp
          c++: fatal error: Killed signal terminated program cc1plus

  - id: host-emulator-crashed
    title: QEMU crashed while it ran the distribution's own scripts
    class: infra
    general: true
    retest: false
    advice: Use another version of QEMU or binfmt, or build on a machine of that architecture.
    match:
      sequence:
        - contains: 'qemu: uncaught target signal 11'
        - regex: '^Segmentation fault'
        - contains: 'dpkg: error processing package libc-bin'
      within: 6
    examples:
      - log: |
          Processing triggers for libc-bin (2.35-0ubuntu3.8) ...
          qemu: uncaught target signal 11 (Segmentation fault) - core dumped
          Segmentation fault (core dumped)
          qemu: uncaught target signal 11 (Segmentation fault) - core dumped
          Segmentation fault (core dumped)
          dpkg: error processing package libc-bin (--configure):
           installed libc-bin package post-installation script subprocess returned error exit status 139
          E: Sub-process /usr/bin/dpkg returned an error code (1)
      - {matches: false, log: 'qemu: uncaught target signal 11 (Segmentation fault) - core dumped'}

  - id: jenkins-agent-lost
    title: The Jenkins agent went away during the job
    class: infra
    general: true
    whole_job: true
    advice: Run the job again. If it dies at the same place, it is using up the agent's memory.
    match:
      any:
        - regex:
            - '(?:Agent|Slave) went offline during the build'
            - 'ERROR: Connection was broken'
            - 'AgentOfflineException: '
            - 'FATAL: .*The channel is closing down or has closed down'
            - '^(?:\S+ )? ?Agent (?:was removed$|\S+ was deleted; cancelling node body)'
            - 'was marked offline: (?:Node is being removed|Connection was broken)'
            - '(?:FATAL|Caused): (?:hudson\.remoting\.(?:ChannelClosed|RequestAborted)Exception|java\.io\.IOException: Backing channel)'
            - 'FATAL: java\.(?:nio\.channels\.ClosedChannelException|io\.IOException: Unexpected termination of the channel)'
        - sequence:
            - regex: 'FATAL: (?:command execution failed|Unable to delete script file|Channel .*Remote call on)'
            - regex: 'java\.(?:nio\.channels\.ClosedChannelException|io\.EOFException|io\.IOException: Unexpected termination of the channel)'
          within: 2
        # The exceptions below it are Jenkins's own.
        - sequence:
            - contains: 'ERROR: Connection was broken'
            - regex: '^Caused by: java\.io\.(?:EOF|IO)Exception'
          within: 30
    examples:
      - log: |
          ERROR: Connection was broken: java.io.IOException: Unexpected termination of the channel
          Caused by: java.io.EOFException
      - log: 'Agent went offline during the build'
      - log: 'ERROR: Connection was broken: java.io.IOException: Unexpected termination of the channel'
      - log: 'org.jenkinsci.plugins.workflow.support.steps.AgentOfflineException: Unable to create live FilePath for linux-7'
      - log: 'Caused: hudson.remoting.ChannelClosedException: Channel "linux-7": Remote call on linux-7 failed.'
      - log: 'Agent was removed'
      - log: 'FATAL: java.nio.channels.ClosedChannelException'
      - log: |
          FATAL: command execution failed
          java.nio.channels.ClosedChannelException
      - matches: false
        log: |
          FATAL: command execution failed
          java.io.IOException: Cannot run program "mvn": error=2, No such file or directory
      - log: 'FATAL: Channel "unknown": Remote call on JNLP4-connect failed. The channel is closing down or has closed down'
      - log: 'build-7 was marked offline: Node is being removed'

  - id: travis-worker-failed
    title: Travis CI's worker failed by itself
    class: infra
    tags: [machine]
    general: true
    advice: Run the job again.
    match:
      regex:
        - '^An error occurred while generating the build script'
        - '[Tt]here was an error with the connection to the VM'
        - 'the VM stalled during your build'
    examples:
      - log: 'An error occurred while generating the build script.'
      - log: "We're sorry, but there was an error with the connection to the VM."
      - log: "I'm sorry but the VM stalled during your build and was not recoverable."
      - {matches: false, log: 'No output has been received in the last 10m0s, this potentially indicates a stalled build.'}

  - id: host-agent-lost
    title: The CI system lost the job's machine
    class: infra
    general: true
    tags: [machine]
    whole_job: true
    advice: Run the job again. If it happens each time, the job may be exhausting the machine.
    match:
      regex:
        - 'Exited with status -1 \((?:agent lost|agent stopped|process killed or agent lost)'
        - 'The agent did not connect within the al+ot+ed time'
        - 'We had an unexpected error preparing a VM for this build'
        - '^Unexpected environment preparation error: '
    examples:
      - log: 'Exited with status -1 (agent lost)'
      - log: '##[error]The agent did not connect within the alloted time of 45 minute(s).'
      - {matches: false, log: 'Exited with status 1'}
      - log: |
          We had an unexpected error preparing a VM for this build.
          Unexpected environment preparation error: failed to create host
      - {matches: false, log: 'Agent stopped responding!'}

  - id: host-device-not-ready
    title: An emulator or a simulator did not come up
    class: infra
    general: true
    tags: [machine]
    advice: Run the job again. A larger machine, or a longer wait for the boot, makes it rarer.
    match:
      regex:
        - 'Timeout waiting for emulator to boot'
        - 'Timed out waiting \d+ seconds for simulator to boot'
        - 'Failure calling service (?:package|activity|input|settings): Broken pipe'
        - '(?:launchd failed to respond|Mach error -308)'
    examples:
      - log: 'Error: Timeout waiting for emulator to boot.'
      - log: 'Unknown failure: cmd: Failure calling service package: Broken pipe (32)'
      - {matches: false, log: 'cmd: Can''t find service: package'}
      - log: 'Unable to boot the Simulator. launchd failed to respond.'
      - {matches: false, log: 'Unable to boot the Simulator.'}
      - {matches: false, log: 'adb: failed to install cart.apk: Failure [INSTALL_FAILED_OLDER_SDK]'}
      - log: 'iPhoneSimulator: Timed out waiting 120 seconds for simulator to boot, current state is 1.'

  - id: host-helper-not-ready
    title: A build cache or a signing service did not answer
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex:
            - 'sccache: error: (?:Timed out waiting for server startup|Server startup failed: .*\(temporary\))'
            - 'Timeout waiting to lock .*[/\\]caches[/\\].*currently in use by another Gradle'
            - 'The specified timestamp server either could not be reached'
            - '(?:The timestamp service is not available|timestamps differ by \d+ seconds)'
        # Worded like an assertion, which regex would pass over.
        - all:
            - output: '(?:^|: )A timestamp was expected but was not found\.$'
            - not: {test: '\S'}
    examples:
      - log: 'sccache: error: Timed out waiting for server startup'
      - log: '> Timeout waiting to lock journal cache (/root/.gradle/caches/journal-1). It is currently in use by another Gradle instance.'
      - log: 'Cart.app: The timestamp service is not available.'
      - {matches: false, log: 'sccache: error: Server startup failed: cache storage failed to read: PermissionDenied (permanent)'}
      - log: 'SignTool Error: The specified timestamp server either could not be reached or'
      - log: 'Cart.app: A timestamp was expected but was not found.'
      - matches: false
        log: |
          --- FAIL: TestSign (0.01s)
              sign_test.go:9: A timestamp was expected but was not found.

  - id: host-harness-not-ready
    title: A browser, a device or a test runner was not ready
    class: infra
    general: true
    last_resort: true
    # One that is set up wrongly never is.
    retest: false
    tags: [machine]
    advice: If it starts in other runs, run the job again, and wait for it longer. If not, check its version and its flags.
    match:
      cause_line: true
      output:
        - 'Browser did not produce websocket url within'
        - 'Timed out after \d+ ms while (?:trying to connect to the browser|waiting for the WS endpoint)'
        - 'Cypress failed to make a connection to the Chrome DevTools Protocol'
        - 'The test runner (?:hung before establishing connection|timed out while preparing to run tests)'
        - '(?:Unable to connect to simulator|Timed out while loading Accessibility)'
    examples:
      - log: 'Browser did not produce websocket url within 20 seconds, try to increase `:process_timeout`.'
      - log: 'TimeoutError: Timed out after 30000 ms while waiting for the WS endpoint URL to appear in stdout!'
      - log: 'Cypress failed to make a connection to the Chrome DevTools Protocol after retrying for 50 seconds.'
      - log: 'ShopUITests-Runner (4100) encountered an error (The test runner hung before establishing connection.)'
      - {matches: false, log: 'TimeoutError: Timed out after 30000 ms while waiting for the selector .cart'}
      - log: 'Unable to connect to simulator.'
      - matches: false
        log: |
          dyld[4100]: Library not loaded: @rpath/Cart.framework/Cart
          Shop (4100) encountered an error (The test runner timed out while preparing to run tests.)

  - id: host-gpu-broken
    title: The machine's GPU is faulty or gone
    class: infra
    general: true
    last_resort: true
    retest: false
    tags: [machine]
    advice: Run the job on another machine, and tell the owners of this one.
    match:
      cause_line: true
      output: '(?:uncorrectable ECC error|GPU has fallen off the bus|GPU is lost)'
    examples:
      - log: 'RuntimeError: CUDA error: uncorrectable ECC error encountered'
      - {matches: false, log: 'RuntimeError: CUDA error: an illegal memory access was encountered'}
