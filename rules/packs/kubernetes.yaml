# Kubernetes test clusters, kind and their etcd. "timed out waiting for the condition"
# ends failures of every class, so no rule rests on it alone. The examples are composed.
version: 1
rules:
  - id: kubernetes-etcd-hiccup
    title: The test cluster's etcd dropped a request
    class: flake
    general: true
    advice: A leader election or a slow disk interrupted it. Have the test retry such errors.
    match:
      all:
        # As the error of a test or a command, not as a line of some component's log.
        - any:
            - output:
                - '_?test\.go:\d+: .*'
                - 'Error from server.*'
                - '[Uu]nexpected error.*'
                - 'fail \[.*'
                - '\[FAILED\].*'
                - 'FAIL: .*'
                - '\bError: .*'
                - '^\W*(?:error|[Ff]ailed to|[Uu]nable to|[Cc]ould not)\b.*'
                - 'Message: .*'
                - '^\s*rpc error: .*'
              followed_by: 'etcdserver: (?:leader changed|request timed out|no leader)'
            - output: '^\s*etcdserver: (?:leader changed|request timed out|no leader)'
        # In etcd's own tests or an assertion it is what is tested; in a stalled cluster, a symptom.
        - not:
            output:
              - 'go\.etcd\.io/etcd/tests'
              - 'etcd/tests/'
              - 'failed to initialize the cluster'
              - 'Cluster did not complete'
              - '[Nn]ot equal'
              - 'does not contain'
              - '\b(?:[Ee]xpected|want)\b.*etcdserver: .*\b(?:got|but)\b'
              - '\b(?:[Ee]xpected|want)\b.*\bgot\b.*etcdserver: '
              - '_test\.go:\d+: .*\bwant(?:ed)?\b'
              - '\bgot\b.*etcdserver: .*\bwant'
    examples:
      - log: 'Error from server: error when creating "app.yaml": etcdserver: leader changed'
      - log: '    cart_test.go:41: creating the namespace: etcdserver: request timed out'
      - log: 'Unexpected error: etcdserver: leader changed'
      - log: 'fail [cart.go:41]: etcdserver: request timed out'
      - log: '[FAILED] creating the namespace: etcdserver: leader changed'
      - log: 'Jan  2 10:00:00.123: FAIL: creating the pod: etcdserver: request timed out'
      - log: 'Error: INSTALLATION FAILED: etcdserver: leader changed'
      - log: 'failed to create the namespace: etcdserver: no leader'
      - log: '    Message: "etcdserver: request timed out",'
      - log: 'rpc error: code = Unavailable desc = etcdserver: leader changed'
      - log: '    etcdserver: request timed out'
      - {matches: false, log: 'Error from server: error when creating "app.yaml": etcdserver: request is too large'}
      - {matches: false, log: 'E0102 10:00:00.1 1 leaderelection.go:330] error retrieving resource lock: etcdserver: leader changed'}
      - {matches: false, log: 'retry_test.go:20: Retriable("etcdserver: leader changed") = false, want true'}
      - matches: false
        log: |
          Error: etcdserver: leader changed
          FAIL go.etcd.io/etcd/tests/v3/integration 41.2s
      - {matches: false, log: '/src/etcd/tests/e2e/cluster.go:41: Error: etcdserver: no leader'}
      - matches: false
        log: |
          Error: etcdserver: request timed out
          level=fatal msg=failed to initialize the cluster
      - {matches: false, log: 'fail [upgrade.go:160]: Cluster did not complete upgrade: etcdserver: request timed out'}
      - {matches: false, log: 'Error: Not equal: "etcdserver: no leader"'}
      - {matches: false, log: 'Error: "context canceled" does not contain "etcdserver: no leader"'}
      - {matches: false, log: 'Error: expected etcdserver: no leader, but the call succeeded'}
      - {matches: false, log: 'Error: expected no error, got etcdserver: no leader'}
      - {matches: false, log: 'Error: got etcdserver: no leader, want nil'}

  - id: kubernetes-etcd-slow-disk
    title: The test cluster's etcd had a slow disk
    class: flake
    general: true
    observe: true
    advice: Timeouts near these lines may be symptoms. If it recurs, give the control plane faster disks.
    match:
      regex:
        - 'wal: sync duration of (?:\d+m)?[\d.]+s, expected less than'
        - '"msg":"slow fdatasync"'
    examples:
      - log: 'W | wal: sync duration of 4.2s, expected less than 1s'
      - log: '{"level":"warn","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"4.2s","expected-duration":"1s"}'
      - {matches: false, log: 'I | wal: segmented wal file 0001.wal is created'}

  - id: kubernetes-webhook-not-ready
    title: cert-manager's webhook was not serving yet
    class: flake
    general: true
    advice: Its pod reports ready before it can be reached. Wait with cmctl check api before applying anything.
    match: {regex: 'failed calling webhook \\?"webhook\.cert-manager\.io.*(?:connection refused|no endpoints available|signed by unknown authority)'}
    examples:
      - log: 'Internal error occurred: failed calling webhook "webhook.cert-manager.io": dial tcp 10.96.0.7:443: connect: connection refused'
      - {matches: false, log: 'Internal error occurred: failed calling webhook "cart.shop.example": dial tcp 10.96.0.7:443: connect: connection refused'}

  - id: kubernetes-default-account-not-ready
    title: A pod was created before its namespace had a service account
    class: flake
    general: true
    advice: Wait for the namespace's `default` service account before creating pods in it.
    match:
      all:
        # Controllers meet it too, try again, and leave it among the events.
        - cause_line: true
          output: '(?:Error from server|\.go:\d+: ).*is forbidden: error looking up service account \S+/default: serviceaccount \\?"default\\?" not found'
        # In an assertion it is what is tested.
        - not: {output: '(?i)\b(?:want(?:ed)?|expect(?:ed|ing)|got|not equal|contain)\b'}
    examples:
      - log: 'Error from server (Forbidden): pods "web" is forbidden: error looking up service account shop/default: serviceaccount "default" not found'
      - {matches: false, log: 'Error from server (Forbidden): pods "web" is forbidden: error looking up service account shop/cart: serviceaccount "cart" not found'}
      - {matches: false, log: 'Warning FailedCreate replicaset/web pods "web-" is forbidden: error looking up service account shop/default: serviceaccount "default" not found'}
      - {matches: false, log: '    admit_test.go:9: want error pods "web" is forbidden: error looking up service account shop/default: serviceaccount "default" not found, got nil'}

  - id: kind-node-not-started
    title: A kind node's container did not start
    class: infra
    general: true
    advice: Kubernetes had not begun to run, so the host is the likely cause. Run the job again.
    match:
      any:
        - regex: 'failed to create cluster: .*'
          followed_by:
            - 'could not find a log line that matches'
            - 'did not start in \d'
            - 'port is already allocated'
            - 'address already in use'
            - 'failed to get api server port'
        - sequence:
            - regex: '^ ✗ Preparing nodes '
            - regex: 'failed to create cluster: could not find a log line that matches'
          within: 3
        - regex: 'could not find a log line that matches \W+Reached target '
    examples:
      - log: 'ERROR: failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*"'
      - log: 'Error: failed to create cluster: node ci-worker-2 did not start in 40s: node state is not Running'
      - log: 'ERROR: failed to create cluster: docker run error: Bind for 127.0.0.1:41873 failed: port is already allocated'
      - log: 'ERROR: failed to create cluster: docker run error: listen tcp4 127.0.0.1:41873: bind: address already in use'
      - log: 'ERROR: failed to create cluster: failed to get api server port: command "docker inspect kind-control-plane" failed with error: exit status 1'
      - {matches: false, log: 'ERROR: failed to create cluster: unknown apiVersion: kind.example/v9'}
      - log: 'could not find a log line that matches "Reached target .*Multi-User System.*"'
      - log: |2
           ✗ Preparing nodes 📦
          Deleted nodes: ["kind-control-plane"]
          ERROR: failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*"

  - id: kubernetes-manifest-invalid
    title: The API server rejected a manifest
    class: code
    general: true
    fallback: true
    advice: Correct the field that the error names.
    match:
      regex:
        - 'error validating data: .*ValidationError'
        - 'Error from server \(BadRequest\): .*strict decoding error'
        - 'error: error parsing \S+ error converting YAML to JSON'
        - 'Error: (?:INSTALLATION FAILED: |UPGRADE FAILED: )?(?:YAML parse error|parse error at|template: )'
    examples:
      - log: 'Error from server (BadRequest): error when creating "app.yaml": strict decoding error: unknown field "spec.replica"'
      - log: 'error: error validating "app.yaml": error validating data: ValidationError(Deployment.spec): unknown field "replica"'
      - log: 'error: error parsing app.yaml: error converting YAML to JSON: yaml: line 12: did not find expected key'
      - log: 'Error: INSTALLATION FAILED: YAML parse error on cart/templates/app.yaml: error converting YAML to JSON'
      - {matches: false, log: 'error: error validating "app.yaml": error validating data: failed to download openapi: connection refused'}

  - id: kubernetes-upgrade-failed
    title: An upgrade by kubeadm or Helm did not finish
    class: product
    general: true
    fallback: true
    advice: Read the logs of the component that did not become healthy.
    match:
      regex:
        - 'couldn.t (?:complete the static pod upgrade|upgrade control plane)'
        - '\[upgrade/\w+\] FATAL: '
        - 'UPGRADE FAILED: release \S+ failed, and has been rolled back due to '
        - 'UPGRADE FAILED: another operation \(install/upgrade/rollback\) is in progress'
        - 'UPGRADE FAILED: p(?:re|ost)-upgrade hooks failed: '
        - '\bflow was interrupted \(restart count does not match'
    examples:
      - log: "error execution phase control-plane: couldn't complete the static pod upgrade: timed out waiting for the condition"
      - log: 'Error: UPGRADE FAILED: release shop failed, and has been rolled back due to atomic being set: context deadline exceeded'
      - {matches: false, log: '[upgrade/staticpods] Component "etcd" upgraded successfully!'}
      - log: 'Error: UPGRADE FAILED: another operation (install/upgrade/rollback) is in progress'
      - log: '[upgrade/health] FATAL: preflight checks failed'
      - log: 'Error: UPGRADE FAILED: post-upgrade hooks failed: timed out waiting for the condition'
      - log: 'Pod test-conn-disrupt-client-4c3f flow was interrupted (restart count does not match 0 != 1)'

  - id: kubernetes-rollout-stalled
    title: Deployment {{name}} did not become ready in time
    class: product
    general: true
    fallback: true
    advice: Describe its pods, and read their logs.
    match: {regex: '^error: deployment "(?P<name>[^"]+)" exceeded its progress deadline'}
    examples:
      - log: 'error: deployment "shop" exceeded its progress deadline'
      - {matches: false, log: 'deployment "shop" successfully rolled out'}

  - id: kubernetes-workload-not-ready
    title: What the job deployed did not become ready
    class: product
    general: true
    fallback: true
    advice: Describe its pods, and read their logs.
    match:
      any:
        - regex:
            - 'error waiting for CSV to install: (?:csv failed|deployment \S+ has error)'
            - '(?:wait time exceeded during validation|^Cluster failed to initialize within \d|timeout while waiting for status to become successful)'
            - 'ClusterServiceVersion \S+ was created but never became ready'
            - 'failed calling webhook .*\.svc[:/].*(?:connection refused|no endpoints available)'
        - sequence:
            - regex: '^Waiting for .* rollout to finish: '
            - regex: '^error: timed out waiting for the condition$'
          within: 1
        - all:
            - regex: '(?i)(?:timed? ?out|timeout) waiting for '
            - regex: '\s\d+/\d+\s+(?:Init:)?CrashLoopBackOff\s'
          within: 30
    examples:
      - log: 'level=fatal msg="Failed to run bundle: error waiting for CSV to install: csv failed: reason: InstallCheckFailed"'
      - log: |
          error: timed out waiting for the condition on pods/shop-7d4b9
          shop-7d4b9   0/1   CrashLoopBackOff   5   5m
      - {matches: false, log: 'shop-7d4b9   0/1   CrashLoopBackOff   1   20s'}
      - log: 'ClusterServiceVersion shop-operator.v1.2.0 was created but never became ready'
      - log: 'Error from server (InternalError): failed calling webhook "cart.shop.example": Post "https://shop-webhook.shop.svc:443/mutate": dial tcp 10.96.0.9:443: connect: connection refused'
      - log: 'Error: validation failed: wait time exceeded during validation'
      - log: |
          Waiting for daemon set "agent" rollout to finish: 2 of 3 updated pods are available...
          error: timed out waiting for the condition

  - id: kubernetes-api-lost
    title: The cluster under test did not answer
    class: product
    general: true
    fallback: true
    advice: Read the logs of its API server and etcd, and see whether the job fails on other changes too.
    when: {job: '(?i)(?:\b|_)(?:e2e|conformance|upgrades?|downgrades?)(?:\b|_)'}
    match:
      # An API server on this machine may be one that the job never started.
      cause_line: true
      output:
        - 'The connection to the server api\.\S+:6443 was refused'
        - 'https://api\.\S+:6443/.*dial tcp \S+ connect: (?:connection refused|no route to host)'
    examples:
      - job: pull-ci-shop-e2e-aws
        log: 'The connection to the server api.shop.example:6443 was refused - did you specify the right host or port?'
      - job: pull-ci-shop-e2e-aws
        log: 'error: Get "https://api.shop.example:6443/api": dial tcp 192.0.2.7:6443: connect: no route to host'
      - job: pull-ci-shop-e2e-aws
        matches: false
        log: 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'

  - id: kubernetes-connectivity-failed
    title: A connectivity test of the cluster's network failed
    class: product
    general: true
    fallback: true
    advice: Read the network agent's logs on the nodes that the test names, and see whether the job fails on other changes too.
    match:
      any:
        - regex: 'Found unexpected packet drops:'
        - sequence:
            - regex: '\[-\] Scenario \[\S+\]$'
            - regex: '^\s*(?:🟥|❌) '
          within: 5
    examples:
      - log: '❌ Found unexpected packet drops:'
      - log: |2
            [-] Scenario [no-errors-in-logs/no-errors-in-logs]
            🟥 Found 1 logs matching list of errors that must be investigated:
      - matches: false
        log: |2
            [-] Scenario [pod-to-pod/pod-to-pod]
          ✅ All 42 tests (300 actions) successful

  # The change may be at fault, but so may any part of the cluster. A panic is still the code's.
  - id: kubernetes-e2e-failed
    title: An end-to-end test of a cluster failed
    class: product
    general: true
    fallback: true
    symptoms: &assertions [go-test-failed, gomega-assertion, assertion-failed]
    advice: &e2e-advice Read the logs and events of the pods that the test used, and see whether the job fails on other changes too.
    # Prow's jobs of that name bring up a cluster.
    when: {job: '^(?:rehearse-\d+-)?(?:pull|ci|periodic|post|branch)-(?:\S+-)?(?:e2e|conformance|upgrade-tests?)(?:-|$)'}
    match:
      all:
        - any:
            - output:
                - '--- FAIL: Test'
                - '\bError Trace:\s'
                - '\[FAILED\] '
                - '\bfail \[\S+\.go:\d+\]: '
                - '\bIn \[\w+\] at: '
                - '^(?:• Failure\b|(?:Suite run returned error|error): \d+ (?:blocking )?fail, )'
                - '^\s*(?:Timed out after \d+\.\d{3}s\.|Unexpected error:)$'
                - '^\s*\w{3} +\d+ [\d:.]+: FAIL: '
            # What a test logged, which has a file and a line but no directory or column.
            - {output: '^\s*\w+\.go:\d+: ', cause_line: true}
            - {output: '\[(?:sig|bz)-[\w -]+\]', cause_line: true}
        - not: &other-tests {step: '(?i)\b(?:unit|lint|verify)\b'}
    examples:
      - job: pull-shop-e2e
        log: |
          Timed out after 1200.003s.
          Expected
              <bool>: false
          to be true
      - job: pull-shop-e2e-kind
        log: |
          --- FAIL: TestRollout (120.03s)
              rollout_test.go:41:
                  Error Trace: rollout_test.go:41
                  Error:       Should be true
      - job: periodic-shop-conformance
        log: |
          [FAILED] Expected
              <int>: 0
          to equal
              <int>: 1
          In [It] at: /src/shop/test/replicas.go:30
      - job: ci-shop-e2e
        log: 'Mar  7 09:33:02.116: FAIL: the service has no address'
      - job: pull-ci-shop-main-e2e-aws
        log: 'fail [shop/test/volumes.go:52]: the volume is gone'
      - job: pull-shop-e2e
        files:
          artifacts/junit.xml: |
            <testsuite name="shop"><testcase name="[It] [sig-shop] keeps carts"><failure>[FAILED] no cart</failure></testcase></testsuite>
      - {job: pull-shop-e2e, log: '    nodes.go:58: the shop has no third node'}
      - {job: pull-shop-unit, matches: false, log: '--- FAIL: TestRollout (0.01s)'}
      - {job: pull-shop-e2e, step: unit, matches: false, log: '--- FAIL: TestRollout (0.01s)'}
      - {job: pull-shop-e2e, log: 'error: 3 fail, 900 pass, 1800 skip (1h2m)'}
      - {job: pull-shop-e2e, log: '[sig-network] pods should create their sandboxes failed twice'}

  # Elsewhere the name says less, so the failure must speak of the cluster.
  - id: kubernetes-e2e-objects
    title: An end-to-end test found its cluster in a wrong state
    class: product
    general: true
    fallback: true
    symptoms: *assertions
    advice: *e2e-advice
    when: {job: '(?i)(?:\b|_)(?:e2e|conformance|kind|upgrades?|downgrades?)(?:\b|_)'}
    match:
      all:
        - output:
            - '^\s*\w+\.go:\d+: '
            - '\bError Trace:\s'
            - '(?:\[FAILED\] |<\*errors\.\w+ \| 0x)'
            - '^\s*(?:• Failure\b|Expected$)'
        - any:
            - output: 'timed out waiting for the condition'
            - all:
                - output: '(?:k8s\.io/|(?:^|[\s"])(?:kubectl|kubeconfig|kube-\w+|[Kk]ubernetes|in namespace)\s)'
                - not: {output: '(?:fs\.PathError|no such file or directory)'}  # the test's own files
            - cause_line: true
              output: '\b(?:[Pp]ods?|kubelet|CrashLoopBackOff|[Ss]tateful[Ss]ets?|[Dd]aemon[Ss]ets?|failed calling webhook)\b'
        - not: *other-tests
    examples:
      - job: e2e (v1.33)
        log: |
          --- FAIL: TestRollout (120.03s)
              rollout_test.go:41: waiting for the shop: timed out waiting for the condition
      - job: upgrade
        log: '    restarts.go:53: container web in pod shop-7d4b9 restarted twice'
      - job: kind
        log: '[FAILED] the DaemonSet is on no node'
      - job: conformance
        log: |
          --- FAIL: TestRollout (120.03s)
                  Error Trace: rollout_test.go:41
                  Error:       timed out waiting for the condition
      - {job: e2e, step: Unit tests, matches: false, log: '    pod_test.go:9: the pod has no name'}
      - job: e2e
        matches: false
        log: |
          --- FAIL: TestTotal (0.03s)
              total_test.go:12: starting pod shop-7d4b9
              total_test.go:19: got 3, want 4
      - job: upgrade
        log: |
          • Failure [60.012 seconds]
            the shop in namespace e2e-7 lost its orders
      - job: e2e
        matches: false
        log: '    setup_test.go:12: open testdata/kube.yaml for kubectl to apply: no such file or directory'
