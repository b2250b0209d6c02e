# OpenShift's ci-operator: builds, imports and pods on the build farm. "could not
# run steps" wraps every failure, so no rule rests on it. The examples are composed.
version: 1
rules:
  - id: ci-operator-build-farm
    title: The build farm failed the build of {{image}} ({{reason}})
    class: infra
    general: true
    advice: The build never reached a result of its own. Run the job again.
    match:
      regex: 'the build (?P<image>\S+) failed (?:after \S+ )?with reason '
      followed_by:
        - '(?P<reason>BuildPod(?:Exists|Deleted|Evicted))\b'
        - '(?P<reason>FetchSourceFailed)\b'
        - '(?P<reason>CannotCreateBuildPod\w*)\b'
        - '(?P<reason>CannotRetrieveServiceAccount)\b'
        - '(?P<reason>ExceededRetryTimeout)\b'
        - '(?P<reason>FailedContainer)\b'
        - '(?P<reason>NoBuildContainerStatus)\b'
        - '(?P<reason>MissingPushSecret)\b'
        - '(?P<reason>Evicted)\b'
    examples:
      - log: 'could not run steps: step bin failed: the build bin failed after 4s with reason BuildPodDeleted: The pod was deleted.'
      - log: 'the build src failed after 1m2s with reason FetchSourceFailed: Failed to fetch the input source.'
      - log: 'the build bin failed after 5s with reason CannotCreateBuildPod: Failed creating build pod.'
      - log: 'the build bin failed after 5s with reason CannotRetrieveServiceAccount: Unable to look up the service account secrets for this build.'
      - log: 'the build bin failed after 30m0s with reason ExceededRetryTimeout: Build did not complete and retrying timed out.'
      - log: 'the build bin failed after 2m4s with reason FailedContainer: The pod for this build has at least one container with a non-zero exit status.'
      - log: 'the build bin failed after 9s with reason NoBuildContainerStatus: The pod for this build has no container statuses indicating success or failure.'
      - log: 'the build bin failed after 5s with reason MissingPushSecret: Missing push secret.'
      - log: 'the build bin failed after 7m1s with reason Evicted: The node was low on resource: memory.'
      - {matches: false, log: 'could not run steps: step bin failed: the build bin failed after 2m with reason DockerBuildFailed: Dockerfile build strategy has failed.'}
      - {matches: false, log: 'the build bin failed after 3m with reason GenericBuildFailed: Generic Build failure - check logs for details.'}

  - id: ci-operator-build-transfer
    title: The build of {{image}} could not pull or push an image
    class: infra
    general: true
    advice: The build farm's registry failed. If it happens again, check the image's name.
    match:
      all:
        - regex: 'the build (?P<image>\S+) failed (?:after \S+ )?with reason (?:PullBuilderImageFailed|PushImageToRegistryFailed|FetchImageContentFailed)'
        - not:
            regex: &no-image
              - 'manifest unknown'
              - 'dockerimage\.image\.openshift\.io \S+ not found'
              - 'Failed to pull image .*not found'
              - 'name unknown'
              - 'requested access to the resource is denied'
              - 'invalid reference format'
    examples:
      - log: 'the build cli failed after 9m with reason PushImageToRegistryFailed: Failed to push the image to the registry.'
      - matches: false
        log: |
          error: reading manifest 9.9 in registry.example/base: manifest unknown
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.
      - matches: false
        log: |
          error: dockerimage.image.openshift.io "registry.example/base:9.9" not found
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.
      - matches: false
        log: |
          Failed to pull image "registry.example/base:9.9": registry.example/base:9.9: not found
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.
      - matches: false
        log: |
          error: reading manifest 9 in registry.example/bsae: name unknown: repository not found
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.
      - matches: false
        log: |
          error: reading manifest 9 in registry.example/private: requested access to the resource is denied
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.
      - matches: false
        log: |
          error: parsing image name "registry.example/Base:": invalid reference format
          the build cli failed after 9s with reason PullBuilderImageFailed: Failed pulling builder image.

  - id: ci-operator-dockerfile-missing
    title: An image build names a Dockerfile or directory that is not there
    class: code
    general: true
    advice: Restore the file, or change the build's path in the CI configuration first.
    match:
      regex:
        - 'with reason (?:ManageDockerfileFailed|InvalidContextDirectory)'
        - 'open /tmp/build/inputs/\S+: no such file or directory'
    examples:
      - log: 'the build agent failed after 20s with reason ManageDockerfileFailed: Failed to prepare the dockerfile for the build.'
      - log: 'error: open /tmp/build/inputs/images/agent/Dockerfile: no such file or directory'
      - {matches: false, log: 'the build agent failed after 20s with reason BuildPodEvicted: The node was drained.'}

  - id: ci-operator-pod-pending
    title: A step's pod never started on the build farm
    class: infra
    general: true
    advice: The build farm was full or slow. If it happens again, read the pod's events in the log.
    match:
      all:
        - regex:
            - 'pod pending for more than \d'
            - '(?:pod|build) didn.t start running within \d'
            - 'containers have not started in \d'
        - not: {regex: *no-image}
        - not:
            regex:
              - 'ImagePullBackOff'
              - 'ErrImagePull'
              - 'CreateContainerConfigError'
              - 'InvalidImageName'
              - 'MountVolume.SetUp failed .*(?:secret|configmap) \S+ not found'
              - 'nodes are available: \d+ node\(s\) didn.t match [^,]*$'
              - 'executable file .*not found'
    examples:
      - log: 'step unit failed: pod pending for more than 1h0m0s: 0/40 nodes are available: 40 Insufficient cpu'
      - log: "step bin failed: build didn't start running within 1h0m0s (phase: Pending)"
      - log: 'step unit failed: containers have not started in 1h0m0s: place-entrypoint, test, sidecar'
      - {matches: false, log: 'step unit failed: pod pending for more than 1h0m0s: Container test is not ready with reason CreateContainerConfigError'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: 0/9 nodes are available: 9 node(s) didn''t match Pod''s node affinity/selector.'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: reading manifest 9.9 in registry.example/base: manifest unknown'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: dockerimage.image.openshift.io "registry.example/base:9.9" not found'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: Failed to pull image "registry.example/base:9.9": registry.example/base:9.9: not found'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: reading manifest 9 in registry.example/bsae: name unknown: repository not found'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: reading manifest 9 in registry.example/private: requested access to the resource is denied'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: couldn''t parse image name "registry.example/Base:": invalid reference format'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: Container test is not ready with reason ImagePullBackOff'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: Container test is not ready with reason ErrImagePull'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: Container test is not ready with reason InvalidImageName'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: MountVolume.SetUp failed for volume "creds" : secret "cloud-key" not found'}
      - {matches: false, log: 'pod pending for more than 1h0m0s: container create failed: executable file `/bin/bash` not found in $PATH'}

  - id: ci-operator-pod-lost
    title: The build farm removed a step's pod or namespace
    class: infra
    general: true
    advice: Its node was drained or its namespace expired. Run the job again.
    match:
      regex:
        - 'pod was deleted while ci-operator'
        - 'unable to create new content in namespace ci-op-'
        - 'pod ci-op-\S+ failed .*container could not be located when the pod was terminated'
        - '(?:was deleted without completing|could not wait for pod completion: pod \S+ was already deleted)'
        - 'could not get build \S+ builds\.build\.openshift\.io \S+ not found'
        - 'could not initialize namespace: .*in the namespace \\?"ci-op-\w+\\?": no RBAC policy matched'
        - 'could not wait for pod \S+ it is no longer present on the cluster'
        - 'could not watch pod: pods? \S+ not found'
        - 'could not run steps: .*because it is being terminated'
        - 'could not run steps: .*could not wait for pod .*pods? \S+ not found'
        - 'The namespace in which this test is executing has been deleted'
    examples:
      - log: 'could not run steps: step e2e failed: pod was deleted while ci-operator step was waiting for it'
      - log: 'step unit failed: pods "unit" is forbidden: unable to create new content in namespace ci-op-abc because it is being terminated'
      - log: 'step e2e failed: the pod ci-op-abc/e2e failed after 9m (failed containers: test): The container could not be located when the pod was terminated'
      - log: 'step e2e failed: the pod ci-op-abc/e2e was deleted without completing after 9m2s (failed containers: )'
      - log: 'could not run steps: step src failed: builds "src" is forbidden: unable to create new content in namespace ci-op-abc because it is being terminated'
      - log: 'could not run steps: step unit failed: could not wait for pod ''unit'': pods "unit" not found'
      - log: "error: could not wait for pod 'unit': it is no longer present on the cluster (usually a result of a race or resource pressure. re-running the job should help)"
      - log: 'step unit failed: could not watch pod: pods "unit" not found'
      - log: 'The namespace in which this test is executing has been deleted, cancelling the test by calling the cancel func.'
      - {matches: false, log: 'could not run steps: step e2e failed: the pod ci-op-abc/e2e failed after 3m (failed containers: test)'}
      - log: '* could not run steps: step src failed: could not get build src-amd64: builds.build.openshift.io "src-amd64" not found'
      - log: 'error: could not initialize namespace: rolebindings is forbidden: User "ci-operator" cannot create rolebindings in the namespace "ci-op-abc": no RBAC policy matched'

  - id: ci-operator-farm-api
    title: The build farm's API server did not answer
    class: infra
    general: true
    advice: Run the job again; if it lasts, tell the build farm's operators.
    match:
      any:
        - regex:
            - 'could not run steps: (?:step \S+ failed: )?(?:could not|failed to|unable to) (?:create|get|list|update|wait|watch|delete|restart|upsert).*'
            - '(?:could not initialize namespace|could not copy stable imagestreamtag).*'
            - 'could not (?:set up|setup) namespace.*'
            - 'failed to create or restart \S+ pod.*'
            - 'could not resolve inputs.*'
            - 'failed to (?:load configuration|generate steps from config).*'
          followed_by:
            - 'etcdserver: (?:request timed out|leader changed|too many requests)'
            - 'connect: connection refused'
            - 'i/o timeout'
            - 'TLS handshake timeout'
            - 'http2: client connection lost'
            - 'the server is currently unable to handle'
            - 'the server was unable to return a response'
            - 'failed calling webhook'
            - 'failed to complete (?:mutation|validation) in'
            - 'the object has been modified'
            - 'request did not complete within'
            - 'unexpected EOF'
            - 'connection reset by peer'
            - 'Too many requests'
            - '(?:object is being deleted: |is being terminated)'
            - 'exceeded quota: .*used: \S+=[1-9]'
            - 'status 50[234] '
        - regex:
            - 'response from configresolver == 50[234]'
            - 'could not run steps: step \S+ failed: status 50[0234] .*, statusCode 50[0234] releasing '
            - 'unexpected http 50[234] status code from configresolver'
            - 'failed to (?:resolve release|request latest release).*(?:responded with 50[234]|i/o timeout|connection re(?:set|fused))'
    examples:
      - log: 'could not run steps: step src failed: could not create build src: etcdserver: request timed out'
      - log: 'failed to resolve release initial: server responded with 502'
      - log: 'could not run steps: step bin failed: could not upsert output imagestreamtag: the object has been modified'
      - log: 'error: could not initialize namespace: Get "https://172.30.0.1:443/apis": dial tcp 172.30.0.1:443: connect: connection refused'
      - log: 'error: could not set up namespace for test: Post "https://172.30.0.1:443/apis": dial tcp 172.30.0.1:443: i/o timeout'
      - log: 'step unit failed: failed to create or restart unit pod: Post "https://172.30.0.1:443/api": net/http: TLS handshake timeout'
      - log: 'error: could not resolve inputs: Get "https://172.30.0.1:443/apis": http2: client connection lost'
      - log: 'error: failed to generate steps from config: the server is currently unable to handle the request'
      - log: 'error: could not resolve inputs: the server was unable to return a response in the time allotted'
      - log: 'step unit failed: failed to create or restart unit pod: Internal error occurred: failed calling webhook "pods.ci.example"'
      - log: 'step unit failed: failed to create or restart unit pod: admission plugin "PodSecurity" failed to complete validation in 13s'
      - log: 'could not run steps: step src failed: could not create build src: Timeout: request did not complete within requested timeout'
      - log: 'could not run steps: step src failed: could not get build src: unexpected EOF'
      - log: 'could not run steps: step src failed: could not get build src: read tcp 10.0.0.4:41000->172.30.0.1:443: read: connection reset by peer'
      - log: 'could not run steps: step src failed: could not list builds: Too many requests, please try again later.'
      - log: 'step unit failed: failed to create or restart unit pod: object is being deleted: pods "unit" already exists'
      - log: 'step unit failed: failed to create or restart unit pod: exceeded quota: pods, requested: pods=1, used: pods=200, limited: pods=200'
      - log: 'error: could not resolve inputs: status 503 Service Unavailable'
      - log: 'error: failed to load configuration: response from configresolver == 503 (Service Unavailable)'
      - log: 'error: failed to load configuration: got unexpected http 502 status code from configresolver'
      - {matches: false, log: 'could not run steps: step src failed: could not create build src: Build "src" is invalid'}
      - log: '  * could not run steps: step e2e failed: status 502 Bad Gateway, statusCode 502 releasing us-east-1--3'

  - id: ci-operator-import-timeout
    title: Importing the release's images timed out
    class: infra
    general: true
    advice: The registry was slow. Run the job again.
    match:
      all:
        - regex:
            - 'unable to import \S+ release image.*'
            - 'failed to wait for importing imagestreamtags.*'
            - 'failed to reimport the tag.*'
            - 'unable to import tag.*'
            - 'unable to wait for the .cli. image in the \S+ stream to populate.*'
          followed_by:
            - 'timed out'
            - '[Tt]imeout'
            - 'deadline exceeded'
            - 'after \(\d+\) imports'
            - 'status: 50[0234]'
        - not: {regex: *no-image}
    examples:
      - log: 'step [release:latest] failed: unable to import latest release image: timed out waiting for the condition'
      - log: 'step [release:latest] failed: failed to wait for importing imagestreamtags on ci-op-abc/stable: context deadline exceeded'
      - log: 'step [release:latest] failed: failed to reimport the tag ci-op-abc/stable:cli: Timeout: request did not complete within requested timeout'
      - log: 'step [input:base] failed: unable to import tag ci-op-abc/pipeline:base after (6) imports'
      - log: 'step [input:base] failed: unable to import tag ci-op-abc/pipeline:base at import (2): received unexpected HTTP status: 502 Bad Gateway'
      - {matches: false, log: 'step [release:latest] failed: unable to import tag base at import (2): manifest unknown, timed out'}
      - {matches: false, log: 'unable to import tag ci-op-abc/pipeline:base after (6) imports: dockerimage.image.openshift.io "registry.example/base:9.9" not found'}
      - matches: false
        log: |
          Failed to pull image "registry.example/release:9.9": registry.example/release:9.9: not found
          unable to import latest release image: timed out waiting for the condition
      - {matches: false, log: 'unable to import tag ci-op-abc/pipeline:base after (6) imports: name unknown: repository not found'}
      - {matches: false, log: 'unable to import tag ci-op-abc/pipeline:base after (6) imports: requested access to the resource is denied'}
      - {matches: false, log: 'unable to import tag ci-op-abc/pipeline:base after (6) imports: invalid reference format'}
      - log: 'failed to get CLI image: unable to wait for the ''cli'' image in the stable stream to populate: timed out waiting for the condition'

  - id: ci-operator-image-missing
    title: An image that the job imports does not exist
    class: infra
    general: true
    retest: false
    advice: Correct the image or release in the CI configuration, or ask its owners to publish it.
    match:
      regex:
        - 'because of missing definition in the spec'
        - 'unable to import .*(?:dockerimage\.image\.openshift\.io \S+ not found|manifest unknown)'
        - 'could not resolve (?:base image|source imagestream).*not found'
        - 'could not run steps: .*imagestream(?:tag)?s?\.image\.openshift\.io \S+ not found'
        - 'the following tags from the release could not be imported'
        - 'Pull image still failed .*\.svc:5000/ci-op-\S+/pipeline@sha256:.*(?:manifest unknown|authentication required)'
        - 'failed to resolve release \S+: .*(?:no tags|404)'
    examples:
      - log: 'could not resolve base image: imagestreamtags.image.openshift.io "builder:go-9" not found'
      - log: 'failed to import tag(s) [cli] on image stream ci-op-abc/stable because of missing definition in the spec'
      - log: 'unable to import latest release image: dockerimage.image.openshift.io "registry.example/release:9.9" not found'
      - log: 'could not run steps: step [input:base] failed: imagestreamtags.image.openshift.io "base:9.9" not found'
      - log: 'step [release:latest] failed: the following tags from the release could not be imported to stable after five minutes:'
      - log: 'failed to resolve release initial: failed to request latest release: server responded with 404: no tags exist within the release that satisfy the request'
      - {matches: false, log: 'unable to import latest release image: timed out waiting for the condition'}
      - matches: false
        log: |
          error: pod "e2e-conf" failed: pod didn't start running within 30 minutes:
          * Container test is not ready with reason ImagePullBackOff and message Back-off pulling image
      - log: 'error: build error: failed to pull image: After retrying 2 times, Pull image still failed due to error: initializing source docker://registry.example.svc:5000/ci-op-abc/pipeline@sha256:4c3f: manifest unknown'

  - id: ci-operator-no-cluster
    title: No pooled cluster or host was free
    class: infra
    general: true
    advice: The shared pool was empty. It refills as other jobs end.
    match:
      regex:
        - 'failed to wait for (?:the )?created cluster claim to become ready'
        - 'Failed to find a free cluster'
        - 'Could not acquire CI resource'
    examples:
      - log: 'step e2e failed: failed to wait for the created cluster claim to become ready: timed out waiting for the condition'
      - log: 'Failed to find a free cluster!'
      - log: 'Could not acquire CI resource: no host is available'
      - {matches: false, log: 'step e2e failed: failed to find a cluster pool providing the requested labels'}

  - id: ci-operator-config-invalid
    title: The job's ci-operator configuration is invalid
    class: code
    general: true
    fallback: true
    advice: Correct the field that the error names, in the CI configuration.
    match:
      regex:
        - 'Failed to load arguments.*invalid configuration'
        - 'could not build execution graph: the following names were not found'
        - 'error: invalid configuration: (?:configuration has \d+ errors|tests\[|images\[)'
    examples:
      - log: 'Failed to load arguments. error=invalid configuration: images[1]: `to` must be set'
      - log: 'error: invalid configuration: tests[2].as: duplicated name "unit"'
      - {matches: false, log: 'Failed to load arguments. error=response from configresolver == 503'}
      - log: '  * could not build execution graph: the following names were not found in the config or were duplicates: lint (from src, unit)'

  - id: ci-operator-step-script
    title: The script that configures the cluster is broken
    class: code
    general: true
    fallback: true
    advice: Correct the step's script, or give the job what the script expects.
    match:
      all:
        - step: '-conf(?:-|$)'
        - output: ': line \d+: (?:\S+: unbound variable$|syntax error)'
    examples:
      - {step: e2e-ipi-conf-aws, log: '/bin/bash: line 12: REGION: unbound variable'}
      - {matches: false, step: e2e-ipi-install-install, log: 'gather.sh: line 12: NODES: unbound variable'}
