# Phases, versions and rollbacks.
version: 1
layout:
  phases:
    - phase: setup
      lines:
        - '"component":"(?:clonerefs|initupload)"'
        - '^Download action repository '''
        - '(?:\]|\d) (?:Acquiring leases? for |Importing release image |Building src\b)'
        - 'the build \S+ failed after \S+ with reason '
        - 'failed to acquire lease|could not (?:resolve inputs|initialize namespace)'
        - 'could not run steps: step \[(?:input|release|release-inputs|output):'
        - 'failed to wait for (?:importing imagestreamtags|(?:the )?created cluster claim)'
      steps:
        - '(?i)^(?:set ?up|check ?out|initialize containers|install (?:dependencies|deps))\b'
        - '^actions/(?:checkout|cache|setup-\w+|download-artifact)[@/]'
        - '(?:^|-)(?:[iu]pi-conf|ofcir-acquire|rbac)(?:-|$)'
    - phase: install
      lines:
        - 'msg="?(?:Creating infrastructure resources|Waiting up to \S+ .*for (?:the Kubernetes API|bootstrapping|the cluster)|Destroying the bootstrap resources)'
        - '(?i:failed) to (?:initialize the cluster|fetch Cluster|wait for bootstrapping)'
        - 'Still waiting for the cluster to initialize|Bootstrap failed to complete|Installer exit with code [1-9]'
        - 'level=\w+ msg="?Cluster operator \S+ \w+ is '
        - '^Creating cluster "|failed to create cluster: '
        - '[Cc]luster provisioning failed'
        - '^Test Failed! suite=\[.* (?:cluster|hypershift) install\]'
      steps: '(?:^|-)(?:[iu]pi-install|devscripts-setup)(?:-|$)'
      stages: pre
    - phase: upgrade
      lines:
        - 'Starting upgrade to version='
        - 'cluster upgrade is (?:Progressing|Degraded|Failing)'
        - 'Cluster did not (?:complete upgrade|acknowledge request to upgrade)|waiting for cluster to acknowledge upgrade'
        - 'Pools did not complete upgrade|Waiting on pools to be upgraded'
        - 'An upgrade is in progress\.'
        - '^Test Failed! suite=\[.*(?:Cluster upgrade|openshift-tests-upgrade|BackendDisruption)'
        - 'Error: UPGRADE FAILED: '
        - '^\[upgrade/\w+\] '
    - phase: rollback
      lines: 'Cluster did not complete aborted upgrade'
    - phase: test
      lines:
        - 'Completed (?:aborted )?upgrade to |All pools completed upgrade'
        - 'msg="?Install complete!'
        - '^Set kubectl context to "kind-'
        - '^Running Suite: '
        - '^started: \(?\d+/\d+/\d+\)? "'
        - '^Rollback was a success'
      steps: '(?:^|-)e2e-test$'
      stages: test
    - phase: teardown
      steps:
        - '(?:^|-)(?:gather|teardown|deprovision|destroy)(?:-|$)'
        - '(?i)^(?:post |clean ?up\b|tear ?down\b)'
      stages: post

  versions:
    - 'Starting upgrade to version=(?P<version>\d+\.\d+(?:\.\d+)?)'
    - 'Instructing the cluster to return to (?P<version>\d+\.\d+(?:\.\d+)?)'
    - '(?:Working towards|Unable to apply) (?P<version>\d+\.\d+(?:\.\d+)?)'
    - 'Resolved release \w+ to \S+:(?P<version>\d+\.\d+\.\d+)'

  rollbacks:
    # OpenShift. Jobs such as network-migration-rollback change no version.
    - jobs: 'upgrade-rollback'
      started: 'Starting upgrade to version='
      turned:
        - 'Instructing the cluster to return to '
        - 'operators, beginning controlled rollback'
      finished: 'Completed (?:aborted )?upgrade to |All pools completed upgrade'
      towards: '(?:Working towards|Unable to apply) (?P<version>\d+\.\d+)'
      trouble: 'cluster upgrade is (?:Degraded|Failing)'
      history_jobs: 'upgrade|openshift'
      history:
        - artifacts/*/*/artifacts/clusterversion.json
        - artifacts/*/clusterversion.json
        - artifacts/clusterversion.json
        - clusterversion.json
      # Not artifacts/build-resources/pods.json, which is of the cluster that ran the job.
      state:
        - artifacts/*/*/artifacts/{clusteroperators,nodes,machineconfigpools,pods}.json
        - artifacts/*/{clusteroperators,nodes,machineconfigpools}.json
        - artifacts/e2e*/pods.json
        - artifacts/{clusteroperators,nodes,machineconfigpools,pods}.json
        - '{clusteroperators,nodes,machineconfigpools,pods}.json'
    # The rest go by what the tools printed in internal/triage/testdata/products. They have no
    # started line, as most jobs that deploy with them never mean to turn back.
    # Kubernetes and etcd. An older etcd on newer data shows the turn only by refusing it.
    - jobs: 'downgrade-cluster|cluster-downgrade'
      turned:
        - 'etcdctl downgrade (?:validate|enable) |^Downgrade (?:validate|enable) success|Cluster is ready for downgrade'
        - 'cluster cannot be downgraded \(|invalid downgrade; server version|etcdserver: invalid downgrade target'
      finished: 'the cluster has been downgraded'
    # kubeadm goes either way with one command.
    - turned: 'phase preflight: this version of kubeadm only supports deploying|kubeadm can downgrade only'
      undone: 'kubeadm has tried to recover everything into the earlier state'
    # Helm. Its --atomic is --rollback-on-failure since version 4.
    - turned:
        - '^(?:\++ |\$ |##\[group\]Run )helm rollback '
        - 'an error occurred while rolling back the release'
      finished: '^Rollback was a success'
      undone: 'has been rolled back due to \S+ being set'
    # kubectl says "rolled back" once it has asked, and not when that is done.
    - turned:
        - '^(?:\++ |\$ |##\[group\]Run )(?:kubectl|oc) (?:.* )?rollout undo '
        - '^(?:deployment|statefulset|daemonset)\.apps/\S+ rolled back$'
      finished: '" successfully rolled out$'
