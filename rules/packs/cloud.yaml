# AWS, GCP, Azure and OpenStack. A quota that jobs share clears as they end; a
# request that no quota could hold never does. Patterns cannot compare numbers, so a
# request with as many digits as its limit counts as too large, and so does a cluster
# in an account that allows fewer than 100 CPUs. The examples are composed.
version: 1
rules:
  - id: aws-quota
    title: The shared AWS account is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the account's owners to look for leaked resources.
    match:
      all:
        - regex: '\b(?:Vpc|Vcpu|Address|Instance|NatGateway|InternetGateway|NetworkInterface|VpcEndpoint|Volume|SecurityGroup|RouteTable|Snapshot)LimitExceeded(?:[:)"\\]|''|\.)|\bTooMany(?:Buckets|LoadBalancers|TargetGroups|HostedZones)\b|the maximum number of (?:buckets|load balancers)|attempted to create more buckets than allowed|Limits Exceeded: MAX_HOSTED_ZONES|InsufficientFreeAddressesInSubnet: |MaxSpotInstanceCountExceeded|Cannot exceed quota for (?:InstanceProfiles|Roles|Users|Policies|OpenIdConnectProviders)(?:PerAccount)?\b|more vCPU capacity than your current vCPU limit|The maximum number of (?:VPCs|addresses|internet gateways|VPC endpoints) has been reached'
        - not: {regex: &aws-small 'current vCPU limit of \d\d? '}
    examples:
      - log: 'Error: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.'
      - {matches: false, log: 'Error: LimitExceeded: Cannot exceed quota for PoliciesPerRole: 10'}
      - {matches: false, log: '    --- FAIL: TestClassify/VpcLimitExceeded (0.00s)'}

  - id: aws-capacity
    title: AWS had no capacity for the instance type
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another zone or instance type.
    match: {regex: 'Insufficient(?:Instance|Host|ReservedInstance)?Capacity[:)"\\]|We currently do not have sufficient \S+ capacity|There is no Spot capacity available|UnfulfillableCapacity'}
    examples:
      - log: 'Error: creating EC2 Instance: InsufficientInstanceCapacity: status code: 500'
      - {matches: false, log: 'Unsupported: Your requested instance type (m9.large) is not supported in your requested Availability Zone'}
      - {matches: false, log: '[FAIL] Provider [It] falls back on InsufficientInstanceCapacity'}

  - id: aws-unavailable
    title: An AWS API was throttled or unavailable
    class: infra
    general: true
    advice: Usually too many jobs called AWS at once. Run the job again.
    match: {regex: 'RequestLimitExceeded: |failed to get rate limit token, retry quota exceeded|Throttling(?:Exception)?(?:: |\) when calling .*)Rate exceeded|SlowDown: Please reduce your request rate|\((?:RequestLimitExceeded|SlowDown)\) when calling|[Ee]rror(?: occurred)?: RequestLimitExceeded|https response error StatusCode: 50[0234], Request|An error occurred \((?:ServiceUnavailable|InternalError|InternalFailure|Unavailable|50[0234])\) when calling|Server\.InternalError: |OperationAborted: A conflicting conditional operation|PriorRequestNotComplete: |InternalError: (?:An internal error has occurred|We encountered an internal error)|Unavailable: The service is unavailable'}
    examples:
      - log: 'level=error msg=Error: reading Route 53 zone: Throttling: Rate exceeded'
      - {matches: false, log: 'I0102 request.go:600] Throttling request took 1.2s, request: GET:https://10.0.0.1/apis'}
      - log: 'operation error IAM: CreateRole, https response error StatusCode: 503, RequestID: 1a'
      - log: 'Error: waiting for EC2 Instance: Server.InternalError: Internal error on launch'

  - id: aws-not-yet-visible
    title: AWS did not yet show a resource that it had just created
    class: infra
    general: true
    advice: Its API is eventually consistent. Run the job again.
    match:
      all:
        - regex: 'Error finding route after creating it|level=(?:error|fatal) .*(?:NoSuchBucket: |Invalid IAM Instance Profile name|InvalidNatGatewayID\.NotFound)|level=(?:error|fatal) .*(?:Invalid(?:RouteTableID|NetworkInterfaceID|InstanceID|AllocationID|InternetGatewayID)\.NotFound|(?i:creating|waiting|tagging|reading|associating|attaching|authorizing) .*Invalid(?:SubnetID|VpcID|Group)\.NotFound.*-[0-9a-f]{8}|Provider produced inconsistent result after apply)'
        # An ID in the configuration was written by a person.
        - not: {output: 'failed to (?:load|fetch) asset \\?"Install Config|invalid \\?"install-config|platform\.aws\.'}
    examples:
      - log: 'level=error msg="Error: creating route: InvalidRouteTableID.NotFound: The routeTable ID rtb-0a1 does not exist"'
      - {matches: false, log: 'level=error msg="Error: launching instance: InvalidAMIID.NotFound: The image id ami-0a1 does not exist"'}
      - {matches: false, log: 'level=fatal msg=failed to load asset "Install Config": platform.aws.subnets: InvalidSubnetID.NotFound: The subnet ID subnet-0a1 does not exist'}
      - {matches: false, log: 'level=error msg=Error: InvalidSubnetID.NotFound: The subnet ID ''subnet-west'' does not exist'}
      - log: 'level=error msg=Error: creating NAT Gateway: InvalidSubnetID.NotFound: The subnet ID ''subnet-0a1b2c3d'' does not exist'

  - id: cloud-slow-resource
    title: The cloud took too long to create a resource
    class: infra
    general: true
    advice: Its API was slow or throttled. Run the job again.
    match: {regex: 'Error copy/waiting|level=(?:error|fatal) .*(?:Future#WaitForCompletion: context has been cancelled|exceeded max wait time for \w+ waiter)|(?:level=(?:error|fatal) |\* (?:module\.\S+\.)?aws_).*timeout while waiting for state to become'}
    examples:
      - log: level=error msg="Error creating route - timeout while waiting for state to become 'success'"
      - {matches: false, log: 'level=fatal msg="waiting for bootstrap-complete: timed out waiting for the condition"'}

  - id: gcp-quota
    title: The shared GCP project is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the project's owners to look for leaked resources.
    match:
      all:
        - regex: 'Quota \\?.[A-Z][A-Z\d_]+\\?. exceeded|QUOTA_EXCEEDED[:"\\\]]|Error 403: .*, quotaExceeded|Insufficient (?:regional|project) quota to satisfy request|Maximum number of service accounts on project reached'
        - not: {regex: &gcp-small 'exceeded\. +Limit: 0(?:\.0)?\s|CPUS\w*\\?. exceeded\. +Limit: \d\d?\.0|request requires .(?:[\d.]+. .*quota of .\d|\d\d[\d.]+. .*quota of .\d\d|\d\d\d[\d.]+. .*quota of .\d\d\d)\.0'}
    examples:
      - log: "Error 403: Quota 'CPUS' exceeded.  Limit: 600.0 in region us-east1."
      - {matches: false, log: "Error 403: Quota 'NVIDIA_L4_GPUS' exceeded.  Limit: 0.0 in region us-east1."}

  - id: gcp-capacity
    title: The GCP zone had no capacity
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another zone or machine type.
    match: {regex: 'ZONE_RESOURCE_POOL_EXHAUSTED|does not have enough resources available to fulfill (?:the )?request|GCE_STOCKOUT'}
    examples:
      - log: "The zone 'zones/us-east1-b' does not have enough resources available to fulfill the request."
      - {matches: false, log: "Machine type with name 'n9-standard-4' does not exist in zone 'us-east1-b'."}

  - id: gcp-unavailable
    title: A GCP API was throttled or unavailable
    class: infra
    general: true
    advice: Run the job again.
    match: {regex: '(?:^|[^"]|[=:]")googleapi: Error (?:429|50[0234])\b|[ :"]rateLimitExceeded| - (?:Rate Limit Exceeded|Operation rate exceeded)|ServiceException: 50[0234] |gcloud crashed \((?:ConnectionError|ReadTimeout|ChunkedEncodingError)\)|RATE_LIMIT_EXCEEDED|Quota exceeded for quota metric .* per minute| - Backend Error$|There were concurrent policy changes|, resourceNotReady|Internal error\. Please try again or contact Google Support|ERROR: \(gcloud\.\S+ .*(?:code=50[023]|HTTPError 50[023]|service is currently unavailable)'}
    examples:
      - log: 'Error: creating Network: googleapi: Error 503: Backend unavailable, backendError'
      - {matches: false, log: 'Error: creating Network: googleapi: Error 403: Permission denied, forbidden'}

  - id: azure-quota
    title: The shared Azure subscription is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the subscription's owners to look for leaked resources.
    match:
      all:
        - regex: 'results in exceeding (?:approved .*quota|quota limit)|PublicIPCountLimitReached|ResourceGroupQuotaExceeded|RoleAssignmentLimitExceeded|ErrCode_InsufficientVCPUQuota'
        - not: {regex: &azure-small '(?:Current Limit|Maximum allowed): (?:\d+, Current [\w ]+: 0,|\d\d?, Current [\w ]+: \d+, Additional \w+: \d\d|\d{3}, Current [\w ]+: \d+, Additional \w+: \d{3})'}
    examples:
      - log: 'The operation results in exceeding approved standardDSv3Family Cores quota. Current Limit: 400, Current Usage: 396, Additional Required: 8'
      - {matches: false, log: 'The operation results in exceeding approved standardNCFamily Cores quota. Current Limit: 10, Current Usage: 0, Additional Required: 24'}

  - id: azure-capacity
    title: Azure could not allocate or start a machine
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another region or size.
    match: {regex: '\b(?:Overconstrained)?(?:Zonal)?Allocation(?:Request)?Failed\b|We do not have sufficient capacity for the requested VM size|OSProvisioningTimedOut|AKSCapacityHeavyUsage'}
    examples:
      - log: 'Error: creating Linux Virtual Machine: Code="ZonalAllocationFailed" Message="Allocation failed."'
      - {matches: false, log: 'Error: creating Linux Virtual Machine: Code="InvalidParameter" Message="The value Standard_Z9 is not valid."'}

  - id: azure-unavailable
    title: An Azure API was throttled or unavailable
    class: infra
    general: true
    advice: Run the job again.
    match: {regex: '(?:Subscription|Tenant|ResourceCollection)RequestsThrottled|Number of \w+ requests for subscription .* exceeded the limit|because too many requests have been received for this subscription|Original Error: .*(?:StatusCode|Status)=(?:429|50[0234])\b|(?:Code=\\?"|ERROR CODE: )(?:TooManyRequests|AnotherOperationInProgress|InternalOperationError|RetryableError|InternalServerError|InternalExecutionError|ServiceUnavailable|GatewayTimeout)\b'}
    examples:
      - log: 'Error: creating subnet: Code="RetryableError" Message="A retryable error occurred."'
      - {matches: false, log: 'Error: creating subnet: Code="AuthorizationFailed" Message="The client has no access."'}

  - id: openstack-quota
    title: The shared OpenStack cloud is full
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the cloud's owners to look for leaked resources.
    match:
      all:
        - regex: 'Quota exceeded for (?:resources|cores|instances|ram)\b|No valid host was found|VolumeSizeExceedsAvailableQuota|No more IP addresses available on network'
        - not: {regex: &openstack-small 'but already used 0 of '}
    examples:
      - log: "Error creating port: Quota exceeded for resources: ['port']."
      - {matches: false, log: 'Error creating server: Flavor m9.huge could not be found.'}

  - id: installer-quota
    title: The shared cloud account has too little quota left for a cluster
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the account's owners to look for leaked resources.
    match: {regex: 'number of resources \(\d+\) is more than remaining quota'}
    examples:
      - log: 'error(MissingQuota): compute/cpus is not available in us-east1 because the required number of resources (24) is more than remaining quota of 6'
      - {matches: false, log: &over-limit 'error(MissingQuota): compute/cpus is not available in us-east1 because the required number of resources (48) is more than the limit of 24'}

  - id: cloud-hard-limit
    title: The cloud account's limit is too small for the job
    class: infra
    general: true
    retest: false
    advice: Compare the request with the limit in the message. Ask for less, or have the limit raised.
    match:
      any:
        - regex: 'number of resources \(\d+\) is more than the limit of|\bSkuNotAvailable\b'
        - regex: *aws-small
        - regex: *gcp-small
        - regex: *azure-small
        - regex: *openstack-small
    examples:
      - log: *over-limit
      - log: 'It results in exceeding approved Total Regional Cores quota. Current Limit: 20, Current Usage: 4, Additional Required: 32'
      - {matches: false, log: 'LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000'}

  - id: cloud-object-too-large
    title: One cloud object would exceed its fixed size limit
    class: code
    general: true
    advice: No other job shares this limit. Split the policy or security group, or make it smaller.
    match: {regex: 'RulesPerSecurityGroupLimitExceeded|Cannot exceed quota for (?:\w+Per(?:Role|User|Group|InstanceProfile)|PolicySize)|LimitExceeded: Maximum policy size'}
    examples:
      - log: 'LimitExceeded: Cannot exceed quota for PolicySize: 6144'
      - {matches: false, log: 'LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000'}

  - id: cloud-credentials
    title: The cloud refused the job's credentials
    class: infra
    general: true
    retest: false
    advice: Ask whoever owns the job's secrets to renew them.
    match: {regex: 'InvalidClientTokenId|AuthFailure: AWS was not able to validate|security token included in the request is (?:expired|invalid)|AADSTS7000(?:222|215)|invalid_grant.*Invalid JWT Signature'}
    examples:
      - log: 'InvalidClientTokenId: The security token included in the request is invalid.'
      - {matches: false, log: 'RequestLimitExceeded: Request limit exceeded.'}
