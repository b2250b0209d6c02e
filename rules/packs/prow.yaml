# Prow's own pods, its clone step, and Boskos. The examples are composed.
version: 1
rules:
  - id: prow-pod-not-started
    title: The job's pod never started
    class: infra
    general: true
    whole_job: true
    advice: No test ran. If it happens again, tell the build cluster's operators.
    match:
      any:
        - status: &not-started 'Pod (?:scheduling|pending) timeout'
        - regex: *not-started
        - regex: 'There are no nodes that your pod can schedule to.* Insufficient (?:cpu|memory)'
    examples:
      - status: Pod scheduling timeout.
      - status: Pod pending timeout.
      - log: 'There are no nodes that your pod can schedule to (0/9 nodes are available: 9 Insufficient cpu.)'
      - log: 'Job execution failed: Pod pending timeout.'
      - {matches: false, status: Pod running timeout.}

  - id: prow-pod-misconfigured
    title: The job's pod needs an image or secret that does not exist
    class: infra
    general: true
    retest: false
    whole_job: true
    symptoms: [prow-pod-not-started]
    advice: Waiting will not help. Show the pod's events to whoever maintains the job.
    match:
      all:
        - any:
            - status: *not-started
            - regex: *not-started
            - regex: 'The (?:pod|test container) could not start because'
        - any:
            - regex: &absent
                - '(?:MountVolume\.SetUp failed|could not mount the volume) .*(?:secret|configmap) \S+ not found'
                - 'Failed to pull image .*(?:not found|manifest unknown)'
                - 'InvalidImageName'
                - 'CreateContainerConfigError'
            - regex: *absent
              files: [podinfo.json]
    examples:
      - status: Pod pending timeout.
        files: {podinfo.json: '"message": "MountVolume.SetUp failed for volume creds : secret cloud-key not found"'}
      - log: |
          Job execution failed: Pod pending timeout.
          Failed to pull image "registry.example/tools:v9": manifest unknown
      - {status: 'Pod pending timeout.', files: {podinfo.json: '"reason": "InvalidImageName"'}}
      - {status: 'Pod pending timeout.', files: {podinfo.json: '"reason": "CreateContainerConfigError"'}}
      - matches: false
        status: Pod pending timeout.
        files: {podinfo.json: '"message": "MountVolume.SetUp failed for volume creds : failed to sync secret cache"'}
      - log: 'The pod could not start because it could not mount the volume "token": secret "shop-token" not found'

  - id: prow-pod-lost
    title: The build cluster removed the job's pod
    class: infra
    general: true
    whole_job: true
    advice: Its node was drained, preempted or lost. Run the job again.
    match:
      any:
        - status: &lost
            - 'Pod got deleted unexpectedly'
            - 'Job pod was evicted by the cluster'
            - 'Job pod reached max revivals'
        - regex: *lost
    examples:
      - status: Pod got deleted unexpectedly
      - status: Job pod was evicted by the cluster.
      - status: 'Job pod reached max revivals (3) after being stopped unexpectedly (evicted)'
      - {matches: false, status: Job pod was OOM killed by the cluster.}

  - id: prow-node-pressure
    title: A pod was evicted from a node that ran short of resources
    class: infra
    tags: [machine]
    general: true
    advice: Other work filled the node. If only this job is evicted, raise its resource requests.
    match:
      all:
        - any:
            - status: &pressure
                - 'The node was low on resource'
                - 'The node had condition: \[\w+Pressure'
                - 'in response to imminent node shutdown'
                - 'Pod was rejected: (?:The node|Node didn.t have enough)'
            - regex: *pressure
        - not:
            regex: &own-limit
              - 'ephemeral local storage usage exceeds'
              - 'exceeded its local ephemeral storage limit'
              - 'Usage of EmptyDir volume'
    examples:
      - log: 'The node was low on resource: ephemeral-storage. Threshold quantity: 10Gi, available: 8Gi.'
      - {status: 'The node had condition: [DiskPressure].', log: 'Running the unit tests'}
      - {status: 'Pod was terminated in response to imminent node shutdown.', log: 'Running the unit tests'}
      - {status: 'Pod was rejected: Node didn''t have enough resource: cpu, requested: 4000, used: 14000, capacity: 15890', log: 'Running the unit tests'}
      - {matches: false, log: 'Evicted: Pod ephemeral local storage usage exceeds the total limit of containers 2Gi.'}
      - matches: false
        log: |
          The node was low on resource: ephemeral-storage.
          Pod ephemeral local storage usage exceeds the total limit of containers 2Gi.
      - matches: false
        log: |
          The node was low on resource: ephemeral-storage.
          Container test exceeded its local ephemeral storage limit "2Gi".
      - matches: false
        log: |
          The node was low on resource: ephemeral-storage.
          Usage of EmptyDir volume "logs" exceeds the limit "2Gi".

  - id: prow-pod-over-limit
    title: The job's pod outgrew its own memory or disk limit
    class: infra
    general: true
    retest: false
    whole_job: true
    symptoms: [prow-pod-lost]
    advice: Check whether the change needs more than before; if not, raise the job's limit.
    match:
      any:
        - status: 'Job pod was OOM killed'
        - contains: Job pod was OOM killed
        - regex: *own-limit
        - all:
            - status: *lost
            - regex: *own-limit
              files: [podinfo.json]
    examples:
      - status: Job pod was OOM killed by the cluster.
      - status: Job pod was evicted by the cluster.
        files: {podinfo.json: '"message": "Pod ephemeral local storage usage exceeds the total limit of containers 2Gi."'}
      - log: 'Job execution failed: Job pod was OOM killed by the cluster.'
      - {status: 'Pod got deleted unexpectedly', files: {podinfo.json: '"message": "Container test exceeded its local ephemeral storage limit 2Gi."'}}
      - {status: 'Job pod reached max revivals (3) after being stopped unexpectedly (evicted)', files: {podinfo.json: '"message": "Usage of EmptyDir volume logs exceeds the limit 2Gi."'}}
      - {matches: false, status: Job pod was evicted by the cluster.}

  - id: prow-pod-refused
    title: The build cluster refused the job's pod
    class: infra
    general: true
    retest: false
    whole_job: true
    advice: The job's definition is probably wrong. Show its status to whoever maintains the job.
    match:
      status:
        - 'Pod can not be created'
        - '^Terminal error: '
    examples:
      - status: 'Pod can not be created: spec.containers[0].image: Required value'
      - status: 'Terminal error: nonretryable error: no build client found for cluster "build9".'
      - {matches: false, status: Job failed.}

  - id: prow-cluster-busy
    title: The build cluster could not take the job's pod just then
    class: infra
    general: true
    whole_job: true
    symptoms: [prow-pod-refused]
    advice: Run the job again; if it lasts, tell the build cluster's operators.
    match:
      status: 'Pod can not be created: .*'
      followed_by:
        - 'failed calling webhook'
        - 'etcdserver: '
        - 'connection refused'
        - 'i/o timeout'
        - 'exceeded quota'
        # All that is left of a quota's refusal once Prow has cut the middle out.
        - 'used: \S+=[1-9].*limited: '
    examples:
      - status: 'Pod can not be created: Internal error occurred: failed calling webhook "pods.ci.example"'
      - status: 'Pod can not be created: etcdserver: request timed out'
      - status: 'Pod can not be created: dial tcp 192.0.2.7:443: connect: connection refused'
      - status: 'Pod can not be created: dial tcp 192.0.2.7:443: i/o timeout'
      - status: 'Pod can not be created: pods "1a2b" is forbidden: exceeded quota: pods, requested: pods=1, used: pods=200, limited: pods=200'
      - status: 'Pod can not be created: create pod unit ... : pods=1, used: pods=200, limited: pods=200'
      - {matches: false, status: 'Pod can not be created: spec.containers[0].image: Required value'}

  - id: prow-time-limit
    title: The step was stopped at its time limit of {{limit}}
    class: infra
    general: true
    retest: false
    advice: See what was running at the end. If it hung, that is the fault; if it was still at work, raise the limit or split the step.
    match: {regex: 'Process did not finish before (?P<limit>\S+) timeout'}
    examples:
      - log: '{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}'
      - {matches: false, log: '{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated"}'}

  - id: boskos-no-lease
    title: No cloud account or cluster was free to lease
    class: infra
    general: true
    advice: The shared pool was used up or unreachable. It frees as other jobs end.
    match:
      all:
        - any:
            - regex:
                - '[Ff]ailed to acquire (?:lease|resource|(?:\w+ )?project).*'
                - 'failed to get [^:]*from boskos.*'
                - 'boskos failed to acquire.*'
              followed_by:
                - 'resources? not found'
                - 'status(?: code)? 5\d\d'
                - 'connection refused'
                - '(?:i/o|TLS handshake) timeout'
                - 'deadline exceeded'
            - regex:
                - 'Failed to acquire resource, current capacity: 0 free, [1-9]'
                - 'failed to get a Boskos resource'
                - 'boskos does not have a free \S+ at the moment'
        - not:
            regex:
              - 'resource type not found'
              - 'current capacity: 0 free, 0 leased'
    examples:
      - log: 'step e2e failed: failed to acquire lease for "gcp-quota-slice": resources not found'
      - log: 'Something went wrong: boskos failed to acquire project: status 500 Internal Server Error'
      - log: 'Error: init failed to get project from boskos: dial tcp 10.96.0.7:80: connect: connection refused'
      - log: 'step e2e failed: failed to acquire lease for "gcp-quota-slice": dial tcp 192.0.2.7:443: i/o timeout'
      - log: 'Error: boskos failed to acquire project: context deadline exceeded'
      - log: 'error: Failed to acquire resource, current capacity: 0 free, 80 leased'
      - log: 'failed to get a Boskos resource'
      - {matches: false, log: 'failed to acquire lease for "gpc-quota-slice": resource type not found'}
      - {matches: false, log: 'leaderelection.go:255] failed to acquire lease shop/controller'}
      - matches: false
        log: |
          error: Failed to acquire resource, current capacity: 0 free, 0 leased
          step e2e failed: failed to acquire lease for "gpc-quota-slice": resources not found
      - matches: false
        log: |
          failed to acquire lease for "gpc-quota-slice": resource type not found
          failed to get a Boskos resource
      - log: 'Something went wrong: failed to prepare test environment: boskos does not have a free gce-project at the moment'

  - id: boskos-unknown-type
    title: The job asks for a kind of lease that does not exist
    class: infra
    general: true
    retest: false
    advice: Correct the lease type or cluster profile in the job's definition.
    match:
      regex:
        - 'failed to acquire .*resource type not found'
        - 'current capacity: 0 free, 0 leased'
    examples:
      - log: 'failed to acquire lease for "gpc-quota-slice": resource type not found'
      - log: 'error: Failed to acquire resource, current capacity: 0 free, 0 leased'
      - {matches: false, log: 'failed to acquire lease for "gcp-quota-slice": resources not found'}
