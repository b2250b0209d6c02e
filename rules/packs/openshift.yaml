# OpenShift installs, upgrades and openshift-tests. A rule with an issue is bounded,
# and stands beside a general one that outlives it. The examples are composed.
version: 1
rules:
  # Install

  - id: openshift-slow-etcd-bz1775878
    title: The install stalled while etcd was slow
    class: product
    general: true
    issue: https://bugzilla.redhat.com/show_bug.cgi?id=1775878
    symptoms: [openshift-slow-etcd]
    advice: The degraded operators are symptoms. Look at the control plane's disks.
    when: {versions: ">=4.2 <4.5", until: 2020-07-31}
    match: &slow-etcd
      all:
        - regex: 'failed to initialize the cluster|failed to wait for bootstrapping to complete|Bootstrap failed to complete'
        # Healthy members report delays of milliseconds too, so only seconds count.
        - regex: 'took too long \((?:\d+m)?[\d.]+s\)|took too long","took":"(?:\d+m)?[\d.]+s"'
          files: ["artifacts/*/pods/openshift-etcd_etcd-*.log", "artifacts/*/gather-extra/artifacts/pods/openshift-etcd_etcd-*_etcd.log"]
          min_count: 5
    examples:
      - job: e2e-gcp-4.3
        started: 2019-12-02T10:00:00Z
        log: &stalled 'level=fatal msg="failed to initialize the cluster: Working towards 4.3.1: 99% complete"'
        files: &slow-log
          artifacts/e2e/pods/openshift-etcd_etcd-member-m0_etcd-member.log: |
            W | etcdserver: request "a" took too long (2.1s) to execute
            W | etcdserver: request "b" took too long (1.4s) to execute
            W | etcdserver: request "c" took too long (3.9s) to execute
            W | etcdserver: request "d" took too long (1.2s) to execute
            W | etcdserver: request "e" took too long (5.0s) to execute
      - {matches: false, job: e2e-gcp-4.3, started: 2024-03-01T10:00:00Z, log: *stalled, files: *slow-log}

  - id: openshift-slow-etcd
    title: The install stalled while etcd was slow
    class: product
    general: true
    advice: The degraded operators are symptoms. Look at the control plane's disks.
    match: *slow-etcd
    examples:
      - {started: 2024-03-01T10:00:00Z, log: *stalled, files: *slow-log}
      - matches: false
        log: *stalled
        files:
          artifacts/e2e/pods/openshift-etcd_etcd-member-m0_etcd-member.log: 'W | etcdserver: request "a" took too long (112.4ms) to execute'

  - id: openshift-type-missing-bz1733015
    title: The install applied an object before its type existed
    class: product
    general: true
    issue: https://bugzilla.redhat.com/show_bug.cgi?id=1733015
    symptoms: [openshift-type-missing]
    advice: Add the object's kind to the bug, which covers several such races.
    when: {until: 2019-10-31}
    match: &type-missing
      all:
        - regex: 'Could not update .*the server does not recognize this resource'
        - contains: failed to initialize the cluster
      within: 30
    examples:
      - started: 2019-08-01T10:00:00Z
        log: &no-type 'level=fatal msg="failed to initialize the cluster: Could not update prometheusrule \"dns/rules\" (7 of 400): the server does not recognize this resource"'
      - {matches: false, started: 2023-08-01T10:00:00Z, log: *no-type}

  - id: openshift-type-missing
    title: The install applied an object before its type existed
    class: product
    general: true
    advice: Find out why the operator or API server that provides the type is not running.
    match: *type-missing
    examples:
      - {started: 2023-08-01T10:00:00Z, log: *no-type}
      - {matches: false, log: *stalled}

  - id: openshift-install-operator
    title: The install did not finish, waiting on {{operators}}
    class: product
    general: true
    fallback: true
    symptoms: [openshift-install-failed]
    advice: Read that operator's conditions, printed just above, and its pod logs.
    match:
      regex: 'failed to initialize the cluster: .*?(?:Cluster operators? |Some cluster operators are still updating: )(?P<operators>[a-z-]+(?:, [a-z-]+)*)'
    examples:
      - log: 'level=error msg=failed to initialize the cluster: Cluster operators console, ingress are not available'
      - {matches: false, log: 'level=info msg=Cluster operator insights Disabled is False with AsExpected'}

  - id: openshift-bootstrap-failed
    title: The cluster did not bootstrap
    class: product
    general: true
    fallback: true
    advice: Open the installer's log bundle, and start with bootkube.log.
    match:
      regex: 'Bootstrap failed to complete|[Ff]ailed to wait for bootstrapping to complete|[Ff]ailed waiting for Kubernetes API|level=fatal msg="?waiting for (?:Kubernetes API|bootstrap-complete)'
    examples:
      - log: 'level=error msg=Bootstrap failed to complete: timed out waiting for the condition'
      - {matches: false, log: 'level=info msg=Waiting up to 30m0s for bootstrapping to complete...'}

  - id: openshift-install-failed
    title: The cluster did not finish installing
    class: product
    general: true
    fallback: true
    advice: Read the operators' conditions, printed just above, for the first one that is degraded.
    match: {regex: 'failed to initialize the cluster|Cluster initialization failed because one or more operators|failed to provision control-plane machines|Error checking cluster operator Progressing status'}
    examples:
      - log: *stalled
      - {matches: false, log: 'level=info msg="Waiting up to 40m0s for the cluster to initialize..."'}

  # Upgrade, on either leg. The rollback tag shows only in a rollback run.

  - id: openshift-sdn-ovs-bz1754523
    title: The SDN pod restarted after losing Open vSwitch
    class: product
    general: true
    issue: https://bugzilla.redhat.com/show_bug.cgi?id=1754523
    tags: [rollback]
    symptoms: [openshift-sdn-ovs]
    advice: The failed API probes that follow are symptoms. Ask a maintainer to override the job.
    when: {versions: ">=4.1 <4.4", until: 2020-05-31}
    match: &sdn-ovs
      regex: 'SDN healthcheck (?:detected OVS server change|detected unhealthy OVS server|unable to reconnect to OVS server)'
    examples:
      - job: e2e-gcp-upgrade-4.2-to-4.3
        started: 2019-11-04T10:00:00Z
        log: &ovs 'F1104 10:31:00.1 77 healthcheck.go:82] SDN healthcheck detected OVS server change, restarting: timed out'
      - {matches: false, job: e2e-gcp-upgrade-4.11-to-4.12, started: 2022-11-04T10:00:00Z, log: *ovs}

  - id: openshift-sdn-ovs
    title: The SDN pod restarted after losing Open vSwitch
    class: product
    general: true
    tags: [rollback]
    advice: Read the Open vSwitch log of that node. Failed probes that follow are symptoms.
    match: *sdn-ovs
    examples:
      - {started: 2022-11-04T10:00:00Z, log: *ovs}
      - {matches: false, log: 'I1104 10:31:00.1 77 healthcheck.go:42] SDN healthcheck connected to OVS server'}

  - id: openshift-upgrade-node-lost
    title: The update is stuck on {{operator}} after a node stopped reporting
    class: product
    general: true
    tags: [rollback]
    advice: The operator is a bystander. Read the node's journal and its load.
    match:
      all:
        - regex: 'cluster upgrade is Failing: (?:Could not update \w+ "(?:[^/"]+/)?|Cluster operator )(?P<operator>[\w.-]+)'
        - contains: Kubelet stopped posting node status
    examples:
      - log: |
          INFO: cluster upgrade is Failing: Could not update deployment "openshift-dns-operator/dns-operator" (80 of 500)
          INFO: Condition Ready of node m1 is false instead of true. Reason: NodeStatusUnknown, message: Kubelet stopped posting node status.
      - {matches: false, log: 'INFO: cluster upgrade is Failing: Could not update deployment "openshift-dns-operator/dns-operator" (80 of 500)'}

  - id: openshift-upgrade-operator
    title: The update is stuck on {{operator}}
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [openshift-upgrade-failed, rollback-out-of-time]
    advice: Read that operator's conditions in clusteroperators.json, then its pod logs.
    match:
      any:
        - regex: 'Cluster did not complete (?:aborted )?upgrade: .*?(?:Could not update \w+ \\?"(?:[^/"]+/)?|[Cc]luster operators? |waiting (?:up to \d+ minutes )?on )(?P<operator>[\w.-]+)'
        - regex: 'Failed to upgrade (?P<operator>[\w-]+), operator was'
        # Updates that succeed fail for a while too.
        - all:
            - regex: 'cluster upgrade is Failing: (?:Could not update \w+ "(?:[^/"]+/)?|Cluster operator )(?P<operator>[\w.-]+)'
            - not: {regex: 'Completed (?:aborted )?upgrade to '}
        # The time limit is named only while that operator is degraded.
        - all:
            - regex: 'complete\), waiting up to \d+ minutes on (?P<operator>[\w-]+)'
            - not: {regex: 'Completed (?:aborted )?upgrade to |cluster upgrade is '}
        - regex: 'Unable to apply \d\S+ (?:the cluster operator|wait has exceeded \d+ minutes for these operators:) (?P<operator>[\w-]+)'
    examples:
      - log: 'Cluster did not complete upgrade: timed out waiting for the condition: Cluster operator network is degraded'
      - {matches: false, log: 'INFO: cluster upgrade is Progressing: Working towards 4.14.2: 700 of 859 done, waiting on network'}
      - log: 'Working towards 4.14.2: 700 of 859 done (81% complete), waiting up to 40 minutes on dns'

  - id: openshift-upgrade-pools
    title: Nodes did not take their new machine configuration
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read machineconfigpools.json for the degraded node, then its machine-config-daemon log.
    match: {regex: 'Pools did not complete upgrade|pool should be updated before the CVO reports|error (?:required )?(?:MachineConfigPool|pool) \w+ is not ready|failed to drain node.* after |during syncRequiredMachineConfigPools|Marking Degraded due to: |unexpected on-disk state validating against|Node \S+ is reporting: '}
    examples:
      - log: 'Pools did not complete upgrade: timed out waiting for the condition'
      - {matches: false, log: 'INFO: Waiting on pools to be upgraded'}

  - id: openshift-upgrade-failed
    title: The cluster did not finish its update
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the Failing condition in clusterversion.json.
    match:
      regex: 'Cluster did not complete (?:aborted )?upgrade|Timed out waiting for cluster to acknowledge upgrade|Precondition \S+ClusterVersion\w+\S* failed because|Preconditions failed for payload|Cluster did not acknowledge request to upgrade|upgrade to \S+ took too long|cluster is reporting a (?:degraded|failing) condition|Unable to apply \d+\.\d+\.\d\S*: |error running apply for \w+ .* \(\d+ of \d+\)|^(?:\W*|Message: )Could not update \w+ "\S+" \(\d+ of \d+\)|Error while reconciling \d+\.\d+\.\d'
    examples:
      - log: 'fail [upgrade.go:160]: Cluster did not complete upgrade: timed out waiting for the condition'
      - {matches: false, log: 'INFO: Cluster version operator acknowledged upgrade request'}

  # openshift-tests and its monitors

  - id: openshift-etcd-events-bz2016574
    title: The etcd operator's Degraded message kept changing
    class: product
    general: true
    issue: https://bugzilla.redhat.com/show_bug.cgi?id=2016574
    see_also: ["https://bugzilla.redhat.com/show_bug.cgi?id=1832986"]
    tags: [rollback]
    symptoms: [openshift-repeated-events]
    advice: It strikes with or without a rollback. Ask a maintainer to override the job.
    when: {versions: ">=4.8 <4.11", until: 2022-08-31}
    match:
      regex: 'event happened \d+ times, something is wrong: (?:ns|namespace)/openshift-etcd-operator .*Degraded message changed'
    examples:
      - job: e2e-gcp-4.9
        started: 2021-11-02T10:00:00Z
        log: &etcd-events 'event happened 24 times, something is wrong: ns/openshift-etcd-operator deployment/etcd-operator - Degraded message changed from "" to "grpc: the client connection is closing"'
      - {matches: false, job: e2e-gcp-4.16, started: 2024-05-02T10:00:00Z, log: *etcd-events}

  - id: openshift-repeated-events
    title: A cluster event repeated too often
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: The event names the component that is looping. Check whether the change touches it.
    match:
      any:
        - regex: 'event happened \d+ times, something is wrong|[1-9]\d* events happened too frequently'
        - test: events should not repeat pathologically
    examples:
      - log: 'event happened 41 times, something is wrong: namespace/openshift-dns pod/dns-default-x - reason/ProbeError'
      - {matches: false, log: 'I ns/openshift-dns pod/dns-default-x Started container dns (2 times)'}
      - log: |
          Failing invariants:
          [sig-arch] events should not repeat pathologically

  - id: openshift-ci-network
    title: The build farm lost its own network during the test
    class: infra
    general: true
    advice: The disruption was measured from a machine that was itself offline. Run the job again.
    match:
      all:
        - output: 'ci-cluster-network-liveness\S* .*was unreachable during'
        - not: {output: '(?:-api|ingress-to|image-registry|service-load-balancer)\S* .*was unreachable during'}
    examples:
      - log: 'disruption/ci-cluster-network-liveness connection/new was unreachable during disruption testing for at least 40s'
      - {matches: false, log: 'disruption/kube-api connection/new was unreachable during disruption testing for at least 40s'}

  - id: openshift-disruption
    title: A cluster service was unreachable for longer than allowed
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Open the run's timeline and see what was restarting at that moment.
    match: {regex: '(?:was|were) unreachable during (?:disruption|upgrade)|had [1-9]\d* single second disruptions|was (?:unreachable|unavailable) (?:during \w+ )?for at least \d'}
    examples:
      - log: 'disruption/kube-api connection/new was unreachable during disruption testing for at least 14s of 1h2m'
      - {matches: false, log: 'disruption/kube-api connection/new started responding to GET requests'}
      - log: 'kube-api-new-connections had 30 single second disruptions'

  - id: openshift-operator-unsteady
    title: A cluster operator went unavailable or degraded
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: The transition's reason names the controller to look at.
    match:
      regex: '[1-9]\d* unexpected clusteroperator state transitions|ClusterOperators did not settle|Some cluster operators (?:never became (?:ready|available)|are not ready)| E clusteroperator/\S+ condition/(?:Available .*status/False|Degraded .*status/True)'
    examples:
      - log: 2 unexpected clusteroperator state transitions during e2e test run
      - {matches: false, log: 0 unexpected clusteroperator state transitions during e2e test run}

  - id: openshift-operator-down
    title: The {{operator}} operator is degraded or unavailable
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read that operator's conditions, then its pod logs.
    match:
      all:
        - regex: '[Cc]luster operators? (?P<operator>[a-z-]+)(?:, [a-z-]+)* (?:(?:is|are) (?:degraded|not available)|is reporting a failure|has not yet (?:reported success|successfully rolled out)|Degraded is True|Available is False)'
        # Operators pass through these states in every update, and a failed install has its own rules.
        - not: {output: 'cluster upgrade is |failed to initialize the cluster|Still waiting for the cluster to initialize|Bootstrap failed to complete'}
    examples:
      - log: 'Message: Cluster operator ingress is degraded'
      - {matches: false, log: 'INFO: cluster upgrade is Failing: Cluster operator ingress is degraded'}

  - id: openshift-alert-fired
    title: An alert fired during the test
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [gomega-assertion]
    advice: The alert's labels name the component. Check whether the change touches it.
    match: {output: 'Unexpected alerts fired or pending|Watchdog alert had missing intervals|alert \w+ fired for \d+|was at or above (?:info|warning|critical|pending) for at least|promQL query.* (?:returned unexpected|had reported incorrect) results'}
    examples:
      - log: 'alert KubePodCrashLooping fired for 300 seconds with labels: {namespace="openshift-dns"}'
      - {matches: false, log: No alerts fired during test run}

  - id: openshift-sandbox-failed
    title: Pods could not get a network sandbox
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the network plugin's log on the nodes that are named.
    match: {regex: '\d+ failures to create the sandbox|reason/FailedCreatePodSandBox .*failed to create pod network sandbox'}
    examples:
      - log: 3 failures to create the sandbox
      - {matches: false, log: 'passed: "[sig-network] pods should successfully create sandboxes by other"'}

  - id: openshift-monitor-failed
    title: A monitor saw the cluster misbehave
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [gomega-assertion]
    advice: The failed monitor test names the component. Check whether the change touches it.
    match:
      any:
        - output: 'failed because an invariant was violated|failed due to a MonitorTest failure|pod should not transition \w+->|static pod lifecycle failure|container/\S+ restarted \d+ times at|containers? with multiple restarts|[Ll]eader changes.*expected|observed \d+ leader changes|produces more watch requests than expected|nodes? went unready|Pod \S+ is not healthy: container|[1-9]\d* error level events were detected'
        - test: '^\[Monitor:|^\[bz-[^\]]+\]|^Operator upgrade |^operator (?:install|conditions) '
        # The heading of a failed test, as copied from the job's page.
        - regex: '^: \[(?:bz-|Monitor:|sig-arch\])'
    examples:
      - log: 'error: failed due to a MonitorTest failure'
      - {matches: false, log: 'Flaky invariants:'}
      - log: ': [bz-DNS] clusteroperator/dns should not change condition/Degraded'

  - id: openshift-operator-condition
    title: A cluster operator reports {{condition}}
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the rest of that condition's message, then the operator's pod logs.
    match:
      all:
        - regex: '\b(?P<condition>(?:EtcdMembers|StaticPods|NodeInstaller|NodeController|ClusterMemberController|APIServerDeployment|OAuthServer\w+|RouteHealth|IngressState\w+|MissingStaticPodController)Degraded): (?:\d+ of \d+|\d+ nodes are failing|pods?/|The master nodes not ready|[Ff]ailed|unhealthy|static pod)'
        # Events and progress reports quote conditions that soon clear.
        - not: {output: 'message changed from|OperatorStatusChanged|cluster upgrade is |[Cc]luster operators? |failed to initialize the cluster|Bootstrap failed to complete'}
    examples:
      - log: 'StaticPodsDegraded: pod/kube-scheduler-m0 container "kube-scheduler" is waiting: CrashLoopBackOff'
      - {matches: false, log: 'NodeControllerDegraded: All master nodes are ready'}
