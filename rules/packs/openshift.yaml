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
        - regex:
            - 'failed to initialize the cluster'
            - 'failed to wait for bootstrapping to complete'
            - 'Bootstrap failed to complete'
        # Healthy members report delays of milliseconds too, so only seconds count.
        - regex:
            - 'took too long \((?:\d+m)?[\d.]+s\)'
            - 'took too long","took":"(?:\d+m)?[\d.]+s"'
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
      - job: e2e-gcp-4.4
        started: 2020-03-02T10:00:00Z
        log: *stalled
        files: &slow-json-log
          artifacts/e2e/gather-extra/artifacts/pods/openshift-etcd_etcd-m0_etcd.log: |
            {"level":"warn","msg":"apply request took too long","took":"2.1s"}
            {"level":"warn","msg":"apply request took too long","took":"1.4s"}
            {"level":"warn","msg":"apply request took too long","took":"3.9s"}
            {"level":"warn","msg":"apply request took too long","took":"1.2s"}
            {"level":"warn","msg":"apply request took too long","took":"1m5.0s"}
      - {job: e2e-gcp-4.3, started: 2019-12-02, files: *slow-log, log: 'level=fatal msg="Bootstrap failed to complete: failed to wait for bootstrapping to complete: timed out waiting for the condition"'}
      - {matches: false, job: e2e-gcp-4.3, started: 2024-03-01T10:00:00Z, log: *stalled, files: *slow-log}

  - id: openshift-slow-etcd
    title: The install stalled while etcd was slow
    class: product
    general: true
    advice: The degraded operators are symptoms. Look at the control plane's disks.
    match: *slow-etcd
    examples:
      - {started: 2024-03-01T10:00:00Z, log: *stalled, files: *slow-log}
      - {log: *stalled, files: *slow-json-log}
      - {files: *slow-log, log: 'level=error msg=Bootstrap failed to complete: failed to wait for bootstrapping to complete: timed out waiting for the condition'}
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
      regex:
        - 'Bootstrap failed to complete'
        - '[Ff]ailed to wait for bootstrapping to complete'
        - '[Ff]ailed waiting for Kubernetes API'
        - 'level=fatal msg="?waiting for (?:Kubernetes API|bootstrap-complete)'
    examples:
      - log: 'level=error msg=Bootstrap failed to complete: timed out waiting for the condition'
      - log: 'level=error msg=Failed to wait for bootstrapping to complete. This error usually happens when there is a problem with control plane hosts.'
      - log: 'level=error msg=Failed waiting for Kubernetes API. This error usually happens when there is a problem on the bootstrap host.'
      - log: 'level=fatal msg="waiting for Kubernetes API: context deadline exceeded"'
      - {matches: false, log: 'level=info msg=Waiting up to 30m0s for bootstrapping to complete...'}

  - id: openshift-install-failed
    title: The cluster did not finish installing
    class: product
    general: true
    fallback: true
    advice: Read the operators' conditions, printed just above, for the first one that is degraded.
    match:
      regex:
        - 'failed to initialize the cluster'
        - 'Cluster initialization failed because one or more operators'
        - 'failed to provision control-plane machines'
        - 'Error checking cluster operator Progressing status'
        - 'does not meet stability threshold of Progressing'
        - 'failed to create cluster: .*(?:infrastructure|machines?) (?:was|were) not (?:ready|provisioned)'
    examples:
      - log: *stalled
      - log: 'level=error msg=Cluster initialization failed because one or more operators are not functioning properly.'
      - log: 'level=error msg=failed to fetch Cluster: failed to create cluster: failed to provision control-plane machines within 15m0s'
      - log: 'level=error msg=Error checking cluster operator Progressing status: "context deadline exceeded"'
      - log: 'level=error msg=failed to fetch Cluster: failed to generate asset "Cluster": failed to create cluster: infrastructure was not ready within 15m0s'
      - {matches: false, log: 'level=info msg="Waiting up to 40m0s for the cluster to initialize..."'}
      - log: 'level=error msg=Cluster operator dns does not meet stability threshold of Progressing=false for greater than 30 seconds'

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
            - regex: 'cluster upgrade is [Ff]ailing: (?:Could not update \w+ "(?:[^/"]+/)?|Cluster operator )(?P<operator>[\w.-]+)'
            - not: {regex: 'Completed (?:aborted )?upgrade to '}
        # The time limit is named only while that operator is degraded.
        - all:
            - regex: 'complete\), waiting up to \d+ minutes on (?P<operator>[\w-]+)'
            - not:
                regex:
                  - 'Completed (?:aborted )?upgrade to '
                  - 'cluster upgrade is '
        - regex: 'Unable to apply \d\S+ (?:the cluster operator|wait has exceeded \d+ minutes for these operators:) (?P<operator>[\w-]+)'
    examples:
      - log: 'Cluster did not complete upgrade: timed out waiting for the condition: Cluster operator network is degraded'
      - log: 'Working towards 4.14.2: 700 of 859 done (81% complete), waiting up to 40 minutes on dns'
      - log: 'Failed to upgrade dns, operator was degraded (DNSDegraded): DNS default is degraded'
      - log: 'INFO: cluster upgrade is Failing: Cluster operator ingress is degraded'
      - log: 'Unable to apply 4.14.2: wait has exceeded 40 minutes for these operators: network'
      - {matches: false, log: 'INFO: cluster upgrade is Progressing: Working towards 4.14.2: 700 of 859 done, waiting on network'}
      - matches: false
        log: |
          INFO: cluster upgrade is Failing: Cluster operator ingress is degraded
          INFO: Completed upgrade to registry.example/release:4.14.2
      - matches: false
        log: |
          Working towards 4.14.2: 700 of 859 done (81% complete), waiting up to 40 minutes on dns
          INFO: Completed upgrade to registry.example/release:4.14.2
      - {matches: false, log: 'INFO: cluster upgrade is Progressing: Working towards 4.14.2: 700 of 859 done (81% complete), waiting up to 40 minutes on dns'}

  - id: openshift-upgrade-pools
    title: Nodes did not take their new machine configuration
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read machineconfigpools.json for the degraded node, then its machine-config-daemon log.
    match:
      regex:
        - 'Pools did not complete upgrade'
        - 'pool should be updated before the CVO reports'
        - 'error (?:required )?(?:MachineConfigPool|pool) \w+ is not ready'
        - 'failed to drain node.* after '
        - 'during syncRequiredMachineConfigPools'
        - 'Marking Degraded due to: '
        - 'unexpected on-disk state validating against'
        - 'Node \S+ is reporting: '
    examples:
      - log: 'Pools did not complete upgrade: timed out waiting for the condition'
      - log: 'the "master" pool should be updated before the CVO reports available at the new version'
      - log: 'error during syncRequiredMachineConfigPools: [context deadline exceeded, error required MachineConfigPool master is not ready, retrying.]'
      - log: 'failed to drain node: w1 after 1 hour. Please see machine-config-controller logs for more information'
      - log: 'E0102 10:00:00.1 2211 writer.go:200] Marking Degraded due to: unexpected on-disk state validating against rendered-worker-1a2b'
      - log: 'Node w1 is reporting: "error running rpm-ostree rebase"'
      - {matches: false, log: 'INFO: Waiting on pools to be upgraded'}

  - id: openshift-upgrade-failed
    title: The cluster did not finish its update
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the Failing condition in clusterversion.json.
    match:
      regex:
        - 'Cluster did not complete (?:aborted )?upgrade'
        - 'Timed out waiting for cluster to acknowledge upgrade'
        - 'Precondition \S+ClusterVersion\w+\S* failed because'
        - '(?:Preconditions failed for payload|Retrieving payload failed version=)'
        - 'Cluster did not acknowledge request to upgrade'
        - 'upgrade to \S+ took too long'
        - 'cluster is reporting a (?:degraded|failing) condition'
        - 'Unable to apply \d+\.\d+\.\d\S*: '
        - 'error running apply for \w+ .* \(\d+ of \d+\)'
        - '^(?:\W*|Message: )Could not update \w+ "\S+" \(\d+ of \d+\)'
        - 'Error while reconciling \d+\.\d+\.\d'
    examples:
      - log: 'fail [upgrade.go:160]: Cluster did not complete upgrade: timed out waiting for the condition'
      - log: 'Timed out waiting for cluster to acknowledge upgrade: timed out waiting for the condition'
      - log: 'Precondition "ClusterVersionUpgradeable" failed because of "AdminAckRequired"'
      - log: 'Preconditions failed for payload loaded version="4.14.2" image="registry.example/release:4.14.2"'
      - log: 'Cluster did not acknowledge request to upgrade in a reasonable time: timed out waiting for the condition'
      - log: 'upgrade to registry.example/release:4.14.2 took too long: 131.20 minutes'
      - log: 'fail [upgrade.go:120]: cluster is reporting a failing condition: Cluster operator dns is degraded'
      - log: 'Unable to apply 4.14.2: an unknown error has occurred: MultipleErrors'
      - log: 'E0102 10:00:00.1 1 task.go:81] error running apply for deployment "openshift-dns-operator/dns-operator" (80 of 500): timed out waiting for the condition'
      - log: 'Message: Could not update deployment "openshift-dns-operator/dns-operator" (80 of 500)'
      - log: 'Error while reconciling 4.14.2: the cluster operator dns is degraded'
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
        - regex:
            - 'event happened \d+ times, something is wrong'
            - '[1-9]\d* events happened too frequently'
        - test: 'events should not repeat pathologically'
    examples:
      - log: 'event happened 41 times, something is wrong: namespace/openshift-dns pod/dns-default-x - reason/ProbeError'
      - log: |
          Failing invariants:
          [sig-arch] events should not repeat pathologically
      - log: '2 events happened too frequently'
      - {matches: false, log: 'I ns/openshift-dns pod/dns-default-x Started container dns (2 times)'}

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
      - matches: false
        log: |
          disruption/ci-cluster-network-liveness connection/new was unreachable during disruption testing for at least 4s
          disruption/kube-api connection/new was unreachable during disruption testing for at least 40s

  - id: openshift-disruption
    title: A cluster service was unreachable for longer than allowed
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Open the run's timeline and see what was restarting at that moment.
    match:
      regex:
        - '(?:was|were) unreachable during (?:disruption|upgrade)'
        - 'had [1-9]\d* single second disruptions'
        - 'was (?:unreachable|unavailable) (?:during \w+ )?for at least \d'
    examples:
      - log: 'disruption/kube-api connection/new was unreachable during disruption testing for at least 14s of 1h2m'
      - log: 'kube-api-new-connections had 30 single second disruptions'
      - log: 'Service was unreachable during disruption for at least 45s of 41m2s (2%)'
      - log: 'Frontend was unavailable for at least 45s of 41m2s (2%)'
      - {matches: false, log: 'disruption/kube-api connection/new started responding to GET requests'}

  - id: openshift-operator-unsteady
    title: A cluster operator went unavailable or degraded
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: The transition's reason names the controller to look at.
    match:
      regex:
        - '[1-9]\d* unexpected clusteroperator state transitions'
        - 'ClusterOperators did not settle'
        - '^error: timed out waiting for the condition on clusteroperators/'
        - 'Some cluster operators (?:never became (?:ready|available)|are not ready)'
        - ' E clusteroperator/\S+ condition/(?:Available .*status/False|Degraded .*status/True)'
    examples:
      - log: 2 unexpected clusteroperator state transitions during e2e test run
      - log: 'fail [operators.go:90]: ClusterOperators did not settle: clusteroperator/dns is Progressing for 5m0s'
      - log: 'Some cluster operators never became ready: dns (Degraded=True DNSDegraded)'
      - log: 'Jan 02 10:00:00.123 E clusteroperator/dns condition/Degraded status/True reason/DNSDegraded'
      - {matches: false, log: 0 unexpected clusteroperator state transitions during e2e test run}
      - log: 'error: timed out waiting for the condition on clusteroperators/network'

  - id: openshift-operator-down
    title: The {{operator}} operator is degraded or unavailable
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read that operator's conditions, then its pod logs.
    match:
      all:
        - regex: '[Cc]luster operators? (?P<operator>[a-z-]+)(?:, [a-z-]+)* '
          followed_by:
            - '(?:is|are) (?:degraded|not available)'
            - 'is reporting a failure'
            - 'has not yet (?:reported success|successfully rolled out)'
            - 'Degraded is True'
            - 'Available is False'
        # Operators pass through these states in every update, and a failed install has its own rules.
        - not:
            output:
              - 'cluster upgrade is '
              - 'failed to initialize the cluster'
              - 'Still waiting for the cluster to initialize'
              - 'Bootstrap failed to complete'
    examples:
      - log: 'Message: Cluster operator ingress is degraded'
      - log: 'Message: Cluster operator ingress is reporting a failure: Some ingresscontrollers are degraded'
      - log: 'Message: Cluster operator ingress has not yet reported success'
      - log: 'level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: The "default" ingress controller reports Degraded=True'
      - log: 'level=error msg=Cluster operator console Available is False with RouteHealth_FailedGet: failed to GET route'
      - {matches: false, log: 'INFO: cluster upgrade is Failing: Cluster operator ingress is degraded'}
      - {matches: false, log: 'level=error msg=failed to initialize the cluster: Cluster operator console is not available'}
      - {matches: false, log: 'level=debug msg=Still waiting for the cluster to initialize: Cluster operator console is not available'}
      - matches: false
        log: |
          level=error msg=Cluster operator etcd Degraded is True with StaticPods_Error
          level=error msg=Bootstrap failed to complete: timed out waiting for the condition

  - id: openshift-alert-fired
    title: An alert fired during the test
    class: product
    general: true
    fallback: true
    tags: [rollback]
    symptoms: [gomega-assertion]
    advice: The alert's labels name the component. Check whether the change touches it.
    match:
      output:
        - 'Unexpected alerts fired or pending'
        - 'Watchdog alert had missing intervals'
        - 'alert \w+ fired for \d+'
        - 'was at or above (?:info|warning|critical|pending) for at least'
        - 'promQL query.* (?:returned unexpected|had reported incorrect) results'
    examples:
      - log: 'alert KubePodCrashLooping fired for 300 seconds with labels: {namespace="openshift-dns"}'
      - log: 'fail [alerts.go:190]: Unexpected alerts fired or pending during the upgrade:'
      - log: 'Watchdog alert had missing intervals during the run, which may be a sign of a Prometheus outage'
      - log: 'KubePodNotReady was at or above info for at least 2m30s on platformidentification.JobType{Release:"4.14"} (maxAllowed=0s)'
      - log: 'promQL query returned unexpected results:'
      - {matches: false, log: No alerts fired during test run}

  - id: openshift-sandbox-failed
    title: Pods could not get a network sandbox
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the network plugin's log on the nodes that are named.
    match:
      regex:
        - '\d+ failures to create the sandbox'
        - 'reason/FailedCreatePodSandBox .*failed to create pod network sandbox'
    examples:
      - log: 3 failures to create the sandbox
      - log: 'ns/openshift-dns pod/dns-default-x node/w1 - reason/FailedCreatePodSandBox Failed to create pod sandbox: failed to create pod network sandbox k8s_dns-default-x'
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
        - output:
            - 'failed because an invariant was violated'
            - 'failed due to a MonitorTest failure'
            - 'pod should not transition \w+->'
            - 'static pod lifecycle failure'
            - 'container/\S+ restarted \d+ times at'
            - 'containers? with multiple restarts'
            - '[Ll]eader changes.*expected'
            - 'observed \d+ leader changes'
            - 'produces more watch requests than expected'
            - '[Nn]ode \S+ went unready'
            - 'Pod \S+ is not healthy: container'
            - '[1-9]\d* error level events were detected'
        - test:
            - '^\[Monitor:'
            - '^\[bz-[^\]]+\]'
            - '^Operator upgrade '
            - '^operator (?:install|conditions) '
        # The heading of a failed test, as copied from the job's page.
        - regex: '^: \[(?:bz-|Monitor:|sig-arch\])'
    examples:
      - log: 'error: failed due to a MonitorTest failure'
      - log: ': [bz-DNS] clusteroperator/dns should not change condition/Degraded'
      - log: 'error: failed because an invariant was violated, 40 pass, 2 skip (1h2m3s)'
      - log: 'ns/openshift-dns pod/dns-default-x node/w1 pod should not transition Running->Pending even when terminated'
      - log: 'static pod lifecycle failure - static pod: "etcd" in namespace: "openshift-etcd" for revision: 7 on node: "m1" didn''t show up, waited: 3m0s'
      - log: 'namespace/openshift-dns node/w1 pod/dns-default-x container/dns restarted 4 times at:'
      - log: '2 containers with multiple restarts'
      - log: 'fail [leader_changes.go:45]: Leader changes observed in last 60m: 3, expected 0'
      - log: 'fail [leader_changes.go:45]: observed 3 leader changes in 1h0m0s'
      - log: 'Operator "dns-operator" produces more watch requests than expected: watchrequestcount=180, upperbound=120, ratio=1.5'
      - log: 'Node w1 went unready multiple times: 2024-01-02T10:00:00Z, 2024-01-02T10:20:00Z'
      - log: 'Pod openshift-dns/dns-default-x is not healthy: container dns has restarted more than 5 times'
      - log: '3 error level events were detected during this test run:'
      - log: '<testsuite><testcase name="[Monitor:pod-lifecycle] pods should not be stuck"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase name="[bz-DNS] clusteroperator/dns should not change condition/Available"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase name="Operator upgrade dns"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase name="operator conditions dns"><failure/></testcase></testsuite>'
      - {matches: false, log: 'Flaky invariants:'}

  - id: openshift-operator-condition
    title: A cluster operator reports {{condition}}
    class: product
    general: true
    fallback: true
    tags: [rollback]
    advice: Read the rest of that condition's message, then the operator's pod logs.
    match:
      all:
        - regex:
            - '\b(?P<condition>(?:EtcdMembers|StaticPods|NodeInstaller|NodeController|ClusterMemberController|MissingStaticPodController)Degraded): '
            - '\b(?P<condition>(?:APIServerDeployment|OAuthServer\w+|RouteHealth|IngressState\w+)Degraded): '
          followed_by:
            - '\d+ of \d+'
            - '\d+ nodes are failing'
            - 'pods?/'
            - 'The master nodes not ready'
            - '[Ff]ailed'
            - 'unhealthy'
            - 'static pod'
        # Events and progress reports quote conditions that soon clear.
        - not:
            output:
              - 'message changed from'
              - 'OperatorStatusChanged'
              - 'cluster upgrade is '
              - '[Cc]luster operators? '
              - 'failed to initialize the cluster'
              - 'Bootstrap failed to complete'
    examples:
      - log: 'StaticPodsDegraded: pod/kube-scheduler-m0 container "kube-scheduler" is waiting: CrashLoopBackOff'
      - log: 'APIServerDeploymentDegraded: 1 of 3 requested instances are unavailable for apiserver.openshift-apiserver'
      - log: 'NodeInstallerDegraded: 1 nodes are failing on revision 7:'
      - log: 'NodeControllerDegraded: The master nodes not ready: node "m1" not ready since 2024-01-02 10:00:00 +0000 UTC'
      - log: 'RouteHealthDegraded: failed to GET route (https://console.apps.ci.example): context deadline exceeded'
      - log: 'ClusterMemberControllerDegraded: unhealthy members found during reconciling members'
      - log: 'MissingStaticPodControllerDegraded: static pod lifecycle failure - static pod: "etcd" in namespace: "openshift-etcd"'
      - {matches: false, log: 'NodeControllerDegraded: All master nodes are ready'}
      - {matches: false, log: 'Degraded message changed from "" to "EtcdMembersDegraded: 2 of 3 members are available"'}
      - {matches: false, log: 'reason/OperatorStatusChanged Degraded changed from False to True ("EtcdMembersDegraded: 2 of 3 members are available")'}
      - {matches: false, log: 'INFO: cluster upgrade is Failing: EtcdMembersDegraded: 2 of 3 members are available'}
      - {matches: false, log: 'Cluster operator etcd Degraded is True with EtcdMembers_UnhealthyMembers: EtcdMembersDegraded: 2 of 3 members are available'}
      - matches: false
        log: |
          EtcdMembersDegraded: 2 of 3 members are available
          level=error msg=failed to initialize the cluster
      - matches: false
        log: |
          EtcdMembersDegraded: 2 of 3 members are available
          level=error msg=Bootstrap failed to complete

  - id: openshift-test-listing
    title: openshift-tests could not list the tests of an extension
    class: product
    general: true
    advice: A test binary in the release failed, or printed more than its JSON. No test ran. Find the extension in the lines above.
    match:
      regex:
        - '^error: .*encountered errors while (?:listing|fetching|extracting)'
        - '^error: .*(?:failed|unable|couldn.t) (?:to )?extract (?:test binaries|external binar)'
    examples:
      - log: "error: encountered errors while listing tests: invalid character 'I' looking for beginning of value"
      - log: 'error: failed to extract test binaries: no such file in the image'
      - {matches: false, log: 'level=info msg="Listed 12 tests for \"dns-tests-ext\" in 40ms"'}

  - id: openshift-farm-dns
    title: The build farm's DNS timed out while a test looked up its cluster
    class: infra
    general: true
    advice: The test never reached the cluster. Run the job again.
    match:
      # Only in the failure's message. Pods of the cluster itself look up api-int, and routes.
      output: '^(?:fail \[| {4}).*dial tcp: lookup api\.ci-op-\S+(?: on \S+:53: .*|:) i/o timeout'
    examples:
      - log: |
          fail [cli.go:40]: Unexpected error:
              Unable to connect to the server: dial tcp: lookup api.ci-op-abc.ci.example on 192.0.2.10:53: read udp 192.0.2.7:4100->192.0.2.10:53: i/o timeout
          failed: (12s) 2030-01-01T10:00:00 "[sig-cli] oc get works"
      - matches: false
        log: |
          I0101 10:00:00.1 dial tcp: lookup api.ci-op-abc.ci.example on 192.0.2.10:53: read udp 192.0.2.7:4100->192.0.2.10:53: i/o timeout
          fail [cli.go:40]: Expected 2 pods, got 3
          failed: (12s) 2030-01-01T10:00:00 "[sig-cli] oc get works"

  - id: openshift-performance-regressed
    title: A performance figure of the cluster got worse
    class: product
    general: true
    advice: Compare the releases on either side of the change point.
    # Orion marks a row of its table so, in the report of a metric that failed.
    match: {regex: '\| -- changepoint'}
    examples:
      - log: '| 9 | 2030-01-01T10:00:00Z | 28.7 | True | 22.7 | -- changepoint'
      - {matches: false, log: '| 8 | 2030-01-01T09:00:00Z | 23.4 | False | 0 |'}

  # These know only that a cluster was under test, so they come last.

  - id: openshift-aggregation-too-few-runs
    title: Too few of the release's runs finished for their tests to be aggregated
    class: infra
    general: true
    retest: false
    advice: No test is known to be at fault. Open the runs that gave no results, and triage those.
    match:
      output:
        - '^(?:Message: )?Passed \d+ times, failed 0 times, skipped \d+ times: we require at least \d+ attempts'
        - '^Message: not enough data to aggregate'
    examples:
      - log: |
          Test Failed! suite=[root    BackendDisruption], testCase=should collect disruption data
          Message: not enough data to aggregate
      - log: |
          Test Failed! suite=[root], testCase=[sig-node] pods start
          Message: Passed 3 times, failed 0 times, skipped 0 times: we require at least 6 attempts to have a chance at success
      - matches: false
        log: |
          Test Failed! suite=[root], testCase=[sig-node] pods start
          Message: Passed 1 times, failed 2 times, skipped 0 times: we require at least 6 attempts to have a chance at success

  - id: openshift-aggregation-never-passed
    title: A test failed in every one of the release's runs
    class: product
    general: true
    advice: This is no matter of chance. Open any of the runs that are listed under the test.
    match: {output: '^(?:Message: )?(?:Failed: )?Passed 0 times, failed (?:[2-9]|\d\d+) times'}
    examples:
      - log: |
          Test Failed! suite=[root], testCase=[sig-node] pods start
          Message: Passed 0 times, failed 10 times, skipped 0 times: we require at least one pass to consider it a success
      - matches: false
        log: |
          Test Failed! suite=[root], testCase=[sig-node] pods start
          Message: Failed: Passed 2 times, failed 8 times.  The historical pass rate is 100%.

  - id: openshift-aggregation-failed
    title: A test failed in too many of the release's runs
    class: product
    general: true
    fallback: true
    advice: Open the runs that are listed under the test, and triage those.
    match:
      any:
        - all:
            - test: '\S'
            - output: '^Test Failed! suite=\['
        - regex: 'Some tests failed aggregation'
    examples:
      - log: |
          Test Failed! suite=[root    openshift-tests], testCase=routes should be reachable
          Message: Passed 2 times, failed 8 times, skipped 0 times
      - log: 'level=fatal msg="Command failed" error="Some tests failed aggregation.  See above for details."'
      - {matches: false, log: 'level=info msg="All tests passed aggregation"'}

  - id: openshift-e2e-failed
    title: An end-to-end test of the cluster failed
    class: product
    general: true
    fallback: true
    advice: Check whether the change touches what the test covers, and whether the test fails in other jobs too.
    match:
      any:
        - test: '\[Suite:(?:openshift|k8s|upgrade)'
        - test: '^verify (?:operator conditions|the cluster readiness)'
        - all:
            - step: '\S'
            - output: '^(?:Suite run returned error|error): \d+ (?:blocking )?fail, '
        - all:
            - test: '\S'
            - any:
                - regex: '^(?:Suite run returned error|error): \d+ (?:blocking )?fail, '
                # A job that leases a cloud account or claims a cluster tests a cluster.
                - regex: 'Reporting job state ''failed'' with reason ''\S*(?:utilizing_lease|cluster_claim)\S*executing_multi_stage_test'
                - all:
                    - step: '(?:^|-)e2e(?:-|$)'
                    - regex: '" pod "\S+" failed: '
            - not: {step: '(?:^|-)(?:unit|lint|verify)(?:-|$)'}
            # It says that other jobs did not pass, and not why.
            - not: {test: 'has required number of successful passes across payload jobs'}
        # Where the log is withheld, the step's last words may be all that tells of its tests.
        - all:
            - step: '^e2e-'
            - output: '" pod "\S+" failed: '
            - output: '^(?:FAILED \S+\.py::|--- FAIL: Test)'
            - not: {step: '(?:^|-)(?:unit|lint|verify)(?:-|$)'}
    examples:
      - log: '<testsuite><testcase name="[sig-apps] jobs should finish [Suite:openshift/conformance/parallel]"><failure/></testcase></testsuite>'
      - log: '<testsuite><testcase name="verify operator conditions dns"><failure/></testcase></testsuite>'
      - {step: conformance, log: 'error: 2 fail, 40 pass, 2 skip (1h2m3s)'}
      - log: |
          Blocking test failures:
          [sig-apps] jobs should finish
          Suite run returned error: 1 blocking fail, 0 informing fail, 40 pass, 0 flaky, 2 skip (1h2m3s)
      - log: |
          --- FAIL: TestOperatorRollsOut (61.20s)
          INFO[2030-01-01T10:00:00Z] Reporting job state 'failed' with reason 'executing_graph:step_failed:utilizing_lease:executing_test:executing_multi_stage_test'
      - step: e2e-operator-test
        log: |
          --- FAIL: TestOperatorRollsOut (61.20s)
          step e2e failed: "e2e" test steps failed: "e2e" pod "e2e-operator-test" failed: ContainerFailed
      - log: |
          <testsuite><testcase name="Run multi-stage test pre phase"><failure>"e2e" pod "e2e-metal-setup" failed: ContainerFailed
          FAILED tests/test_install.py::test_single_node - TimeoutExpired</failure></testcase></testsuite>
      - matches: false
        log: |
          <testsuite><testcase name="test 'install' has required number of successful passes across payload jobs"><failure/></testcase></testsuite>
        files: {artifacts/junit_operator.xml: '<testsuite><testcase name="Run multi-stage test test phase"><failure>error: 1 fail, 0 pass</failure></testcase></testsuite>'}
      - matches: false
        step: unit-test
        log: |
          --- FAIL: TestParse (0.01s)
          INFO[2030-01-01T10:00:00Z] Reporting job state 'failed' with reason 'executing_graph:step_failed:utilizing_lease:executing_test:executing_multi_stage_test'
      - matches: false
        log: |
          --- FAIL: TestParse (0.01s)
          INFO[2030-01-01T10:00:00Z] Reporting job state 'failed' with reason 'executing_graph:step_failed:running_pod'

  - id: openshift-install-step
    title: The installer gave up
    class: product
    general: true
    fallback: true
    advice: Read the installer's last errors, then its log bundle.
    match:
      all:
        - step: '(?:^|-)(?:install|setup)(?:-|$)'
        - output: 'level=(?:error|fatal) msg="?(?:Bootstrap failed to complete|failed to initialize the cluster)'
    examples:
      - {step: e2e-ipi-install-install, log: *stalled}
      - {matches: false, step: e2e-ipi-install-install, log: 'install.sh: line 4: jq: command not found'}

  - id: openshift-install-crashed
    title: One of the release's programs crashed during the install
    class: product
    general: true
    fallback: true
    advice: The stack's first frames name the program. Check whether the change touches it.
    match:
      all:
        - step: &installs '(?:^|-)(?:[iu]pi-install|devscripts-setup)(?:-|$)'
        - output: '^panic: '
    examples:
      - {step: e2e-ipi-install-install, log: &panic 'panic: runtime error: invalid memory address or nil pointer dereference'}
      - {matches: false, step: unit, log: *panic}

  - id: openshift-install-time-limit
    title: The cluster was still installing at the step's time limit of {{limit}}
    class: product
    general: true
    symptoms: [prow-time-limit]
    advice: Read what the installer was waiting for at the end, then its log bundle.
    match:
      all:
        - step: *installs
        - output: 'Process did not finish before (?P<limit>\S+) timeout'
        - output: 'level=info msg="?(?:Waiting up to \S+ .*for |Destroying the bootstrap resources)'
    examples:
      - step: e2e-ipi-install-install
        log: |
          level=info msg=Waiting up to 40m0s (until 10:40AM UTC) for the cluster to initialize...
          Process did not finish before 2h0m0s timeout
      - {matches: false, step: e2e-ipi-install-install, log: 'Process did not finish before 2h0m0s timeout'}
