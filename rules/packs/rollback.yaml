# Failures on the way back to an older version, in OpenShift, Helm, Kubernetes and etcd. The examples
# are composed.
version: 1
rules:
  - id: rollback-node-lost-bz1800319
    title: The rollback is stuck on {{operator}} after a node stopped reporting
    class: product
    general: true
    issue: https://bugzilla.redhat.com/show_bug.cgi?id=1800319
    see_also: ["https://bugzilla.redhat.com/show_bug.cgi?id=1791863"]
    tags: [rollback]
    symptoms: [rollback-node-lost, openshift-upgrade-node-lost]
    advice: The operator differs from run to run and is a bystander. Ask a maintainer to override the job.
    when: {phase: rollback, versions: ">=4.1 <4.5", until: 2020-07-31}
    match: &node-lost
      all:
        - regex: 'Could not update (?:deployment|daemonset) \\?"[^/"]+/(?P<operator>[\w.-]+)'
        - contains: Kubelet stopped posting node status
    examples:
      - job: e2e-upgrade-rollback-4.2-to-4.3
        started: 2020-02-20T10:00:00Z
        log: &lost |
          INFO: Instructing the cluster to return to 4.2.9 / registry.example/release:4.2.9
          INFO: cluster upgrade is Failing: Could not update deployment "openshift-dns-operator/dns-operator" (80 of 400)
          INFO: Condition Ready of node m1 is false instead of true. Reason: NodeStatusUnknown, message: Kubelet stopped posting node status.
      - {matches: false, job: e2e-upgrade-rollback-4.2-to-4.3, started: 2023-02-20T10:00:00Z, log: *lost}

  - id: rollback-node-lost
    title: The rollback is stuck on {{operator}} after a node stopped reporting
    class: product
    general: true
    tags: [rollback]
    symptoms: [openshift-upgrade-node-lost]
    advice: The operator is a bystander. Read the node's journal and its load.
    when: {phase: rollback}
    match: *node-lost
    examples:
      - {job: e2e-upgrade-rollback-4.2-to-4.3, started: 2023-02-20T10:00:00Z, log: *lost}
      - matches: false
        job: e2e-upgrade-rollback-4.2-to-4.3
        log: |
          INFO: cluster upgrade is Progressing: Unable to apply 4.3.0: the update could not be applied
          INFO: cluster upgrade is Failing: Could not update deployment "openshift-dns-operator/dns-operator" (80 of 400)
          INFO: Condition Ready of node m1 is false instead of true. Reason: NodeStatusUnknown, message: Kubelet stopped posting node status.

  - id: rollback-incomplete
    title: The cluster did not get back to its old version
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [openshift-upgrade-failed]
    advice: Look for state that the newer version wrote and the older one cannot read.
    match:
      regex:
        - 'Cluster did not complete aborted upgrade'
        - 'aborted upgrade to \S+ took too long'
    examples:
      - log: 'Cluster did not complete aborted upgrade: timed out waiting for the condition'
      - log: 'aborted upgrade to registry.example/release:4.14.9 took too long: 190.50 minutes'
      - {matches: false, log: 'Upgrade will be aborted and the cluster will roll back to the current version after 50% of operators have upgraded'}

  - id: rollback-waiting
    title: The rollback was still waiting on {{operator}}
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [rollback-out-of-time]
    advice: Read that operator's pod logs for state of the newer version that it cannot use.
    when: {phase: rollback}
    match: {regex: 'Working towards \d.* complete\), waiting (?:up to \d+ minutes )?on (?P<operator>[\w-]+)'}
    examples:
      - job: e2e-upgrade-rollback-4.14-to-4.15
        log: 'INFO: cluster upgrade is Progressing: Working towards 4.14.9: 600 of 800 done (75% complete), waiting on dns'
      - matches: false
        job: e2e-upgrade-rollback-4.14-to-4.15
        log: 'INFO: cluster upgrade is Progressing: Working towards 4.15.1: 600 of 800 done (75% complete), waiting on dns'

  - id: rollback-newer-api
    title: The older version rejects an object that the newer one wrote
    class: product
    general: true
    tags: [rollback]
    advice: A new field, value or storage version must stay readable one release back. Tell that API's owners.
    when: {job: 'rollback|downgrade'}
    match:
      regex:
        - 'status\.storedVersions\[\d+\]: Invalid value'
        - ': Unsupported value: .*supported values: '
        - 'no kind \S+ is registered for version'
        - 'request to convert CR (?:from|to) an invalid group/version'
    examples:
      - job: e2e-upgrade-rollback
        log: 'CustomResourceDefinition "widgets.example" is invalid: status.storedVersions[1]: Invalid value: "v2": must appear in spec.versions'
      - {job: e2e-upgrade-rollback, log: 'Widget "a" is invalid: spec.mode: Unsupported value: "Fast": supported values: "Slow"'}
      - {job: e2e-upgrade-rollback, log: 'error: no kind "Widget" is registered for version "shop.example/v2" in scheme "runtime/scheme.go:100"'}
      - {job: e2e-downgrade, log: 'Error from server: request to convert CR from an invalid group/version: shop.example/v2'}
      - {matches: false, job: unit, log: 'Widget "a" is invalid: spec.mode: Unsupported value: "Fast": supported values: "Slow"'}

  - id: rollback-refused
    title: The cluster refused to go back to an older version
    class: product
    general: true
    tags: [rollback]
    advice: This release does not allow that rollback unless it is forced. Change the job's versions or options.
    match:
      all:
        - regex:
            - 'Precondition \S+ClusterVersionRollback\S* failed'
            - 'is less than the current target \S+ (?:but|and) '
        # A forced update records the checks that it overrode, in the same words.
        - not:
            regex:
              - 'Forced through blocking failures'
              - 'acceptedRisks'
    examples:
      - log: 'Precondition "ClusterVersionRollback" failed because of "LowDesiredVersion"'
      - log: "4.14.9 is less than the current target 4.15.1 and matches the cluster's previous version, but rollbacks that change major or minor versions are not recommended"
      - {matches: false, log: 'Precondition "ClusterVersionUpgradeable" failed because of "AdminAckRequired"'}
      - {matches: false, log: 'Forced through blocking failures: Precondition "ClusterVersionRollback" failed because of "LowDesiredVersion"'}
      - {matches: false, log: '"acceptedRisks": "Precondition \"ClusterVersionRollback\" failed because of \"LowDesiredVersion\""'}

  - id: helm-rollback-failed
    title: Helm could not roll the release back
    class: product
    general: true
    tags: [rollback]
    advice: Look for a field that the newer chart changed and Kubernetes will not change back, or a hook that failed.
    when: {phase: rollback}
    match:
      regex:
        - 'an error occurred while rolling back the release'
        - '^Error: (?:cannot patch "|release \S+ failed|no \w+ with the name "|\w+-rollback hooks? failed)'
        - '^Error: resource \S+ not ready\. status: '
        - '^\s+\* timed out waiting for the condition'
    examples:
      - log: "+ helm rollback shop 1\nError: resource Job/default/migrate not ready. status: InProgress"
      - log: "+ helm rollback shop 1\nError: 1 error occurred:\n\t* timed out waiting for the condition"
      - log: 'Error: UPGRADE FAILED: an error occurred while rolling back the release. original upgrade error: context deadline exceeded: no ConfigMap with the name "shop" found'
      - log: |
          + helm rollback shop 1 --wait
          Error: cannot patch "shop" with kind Deployment: Deployment.apps "shop" is invalid: spec.selector: field is immutable
      - {matches: false, log: 'Error: UPGRADE FAILED: release shop failed, and has been rolled back due to atomic being set: context deadline exceeded'}

  - id: kubectl-undo-stalled
    title: Deployment {{name}} did not get back to its earlier revision
    class: product
    general: true
    tags: [rollback]
    symptoms: [kubernetes-rollout-stalled]
    advice: Describe its pods. The older image may be gone, or unable to use what the newer one wrote.
    when: {phase: rollback}
    match: {regex: '^error: deployment "(?P<name>[^"]+)" exceeded its progress deadline'}
    examples:
      - log: "deployment.apps/shop rolled back\nerror: deployment \"shop\" exceeded its progress deadline"
      - {matches: false, log: 'error: deployment "shop" exceeded its progress deadline'}

  - id: rollback-no-revision
    title: The job asked to go back to a revision that does not exist
    class: code
    general: true
    tags: [rollback]
    advice: List the history first. Helm and Kubernetes each keep only ten revisions by default.
    match:
      regex:
        - '^Error: release has no \d+ version'
        - '^error: unable to find specified revision \d+ in history'
    examples:
      - log: 'Error: release has no 3 version'
      - log: 'error: unable to find specified revision 3 in history'
      - {matches: false, log: 'Error: release: not found'}

  - id: kubeadm-downgrade-refused
    title: kubeadm will not go back that far
    class: product
    general: true
    tags: [rollback]
    advice: Go back one minor version at a time, each with the kubeadm of that version.
    when: {phase: rollback}
    match:
      regex:
        - 'phase preflight: this version of kubeadm only supports deploying'
        - 'kubeadm can downgrade only'
    examples:
      - log: 'error: error execution phase preflight: this version of kubeadm only supports deploying clusters with the control plane version >= 1.33.0'
      - log: 'Specified version to upgrade to "v1.30.0" is too low; kubeadm can downgrade only 1 minor version at a time'
      - {matches: false, log: 'this version of kubeadm only supports deploying clusters with the control plane version >= 1.33.0'}

  - id: etcd-downgrade-refused
    title: etcd will not run on data from a newer version
    class: product
    general: true
    tags: [rollback]
    advice: Enable the downgrade before replacing members, or restore a backup from before the upgrade.
    match:
      regex:
        - 'invalid downgrade; server version is (?:lower than determined cluster version|not allowed to join)'
        - 'cluster cannot be downgraded \(current version'
        - 'failed to validate storage schema'
        - 'cannot downgrade storage'
        - 'cannot downgrade, WAL contains newer'
        - 'etcdserver: invalid downgrade target version'
        - 'etcdserver: wrong downgrade target version format'
        - 'etcdserver: cluster has a downgrade job in progress'
    examples:
      - log: '{"level":"fatal","msg":"invalid downgrade; server version is lower than determined cluster version"}'
      - log: 'C | etcdserver/membership: cluster cannot be downgraded (current version: 3.3.25 is lower than determined cluster version: 3.4).'
      - log: '{"level":"fatal","msg":"failed to validate storage schema","error":"version \"3.7.0\" is not supported"}'
      - log: 'Error: cannot downgrade storage, WAL contains newer entries'
      - log: 'Error: cannot downgrade, WAL contains newer entries'
      - log: 'Error: etcdserver: invalid downgrade target version'
      - log: 'Error: etcdserver: wrong downgrade target version format'
      - log: 'Error: etcdserver: cluster has a downgrade job in progress'
      - {matches: false, log: Cluster is ready for downgrade}

  - id: etcd-downgrade-test
    title: An etcd downgrade test failed
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [go-test-failed]
    advice: Compare each member's server and storage version in the test's output.
    match:
      test:
        - 'TestDowngrade(?:Upgrade|Cancellation)\w*Cluster'
        - 'TestRobustness\w*/\S*MemberDowngrade'
    examples:
      - log: '--- FAIL: TestDowngradeUpgradeClusterOf5 (41.20s)'
      - log: '--- FAIL: TestRobustnessExploratory/MemberDowngrade (61.20s)'
      - {matches: false, log: '--- FAIL: TestDowngradeValidation (0.00s)'}
      - {matches: false, log: '<testsuite><testcase classname="org.example.PlanTest" name="testMemberDowngrade"><failure/></testcase></testsuite>'}

  - id: rollback-out-of-time
    title: The job ran out of time while the cluster was rolling back
    class: product
    general: true
    fallback: true
    tags: [rollback]
    when: {phase: rollback}
    advice: Read the last progress message, then that component's conditions.
    match:
      sequence:
        - regex: 'cluster upgrade is Progressing: (?:Working towards|Unable to apply) '
        - regex:
            - 'Process did not finish before \S+ timeout'
            - 'Received interrupt\. +Running AfterSuite'
      within: 20
    examples:
      - job: e2e-upgrade-rollback
        log: |
          INFO: Instructing the cluster to return to 4.14.9 / registry.example/release:4.14.9
          INFO: cluster upgrade is Progressing: Working towards 4.14.9: 90 of 800 done (11% complete)
          Process did not finish before 3h0m0s timeout
      - job: e2e-upgrade-rollback
        log: |
          INFO: Instructing the cluster to return to 4.14.9 / registry.example/release:4.14.9
          INFO: cluster upgrade is Progressing: Working towards 4.14.9: 90 of 800 done (11% complete)
          Received interrupt.  Running AfterSuite...
      - {matches: false, log: 'Process did not finish before 3h0m0s timeout'}
