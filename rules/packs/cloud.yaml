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
        - regex:
            - '\b(?:Vpc|Vcpu|Address|Instance|NatGateway|InternetGateway|NetworkInterface|VpcEndpoint|Volume|SecurityGroup|RouteTable|Snapshot)LimitExceeded(?:[:)"\\]|''|\.)'
            - '\bTooMany(?:Buckets|LoadBalancers|TargetGroups|HostedZones)\b'
            - 'the maximum number of (?:buckets|load balancers)'
            - 'attempted to create more buckets than allowed'
            - 'Limits Exceeded: MAX_HOSTED_ZONES'
            - 'InsufficientFreeAddressesInSubnet: '
            - '(?:MaxSpotInstanceCountExceeded|would exceed the limit of \d+ NAT gateways)'
            - 'Cannot exceed quota for (?:InstanceProfiles|Roles|Users|Policies|OpenIdConnectProviders)(?:PerAccount)?\b'
            - 'more vCPU capacity than your current vCPU limit'
            - 'The maximum number of (?:VPCs|addresses|internet gateways|VPC endpoints) has been reached'
        - not: {regex: &aws-small 'current vCPU limit of \d\d? '}
    examples:
      - log: 'Error: creating EC2 VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.'
      - log: 'Error: creating ELBv2 network Load Balancer: TooManyLoadBalancers: Exceeded quota of account 123456789012'
      - log: 'Error: creating ELB: You have reached the maximum number of load balancers for this account'
      - log: 'Error: creating S3 Bucket: TooManyBuckets: You have attempted to create more buckets than allowed'
      - log: 'Error: creating Route53 Hosted Zone: TooManyHostedZones: Limits Exceeded: MAX_HOSTED_ZONES - Cannot create more hosted zones.'
      - log: 'Error: creating EC2 Instance: InsufficientFreeAddressesInSubnet: There are not enough free addresses in subnet subnet-0a1b2c3d'
      - log: 'Error: requesting spot instances: MaxSpotInstanceCountExceeded: Max spot instance count exceeded'
      - log: 'Error: creating IAM Role: LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000'
      - log: 'Error: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 1920 allows'
      - {matches: false, log: 'Error: LimitExceeded: Cannot exceed quota for PoliciesPerRole: 10'}
      - {matches: false, log: '    --- FAIL: TestClassify/VpcLimitExceeded (0.00s)'}
      - {matches: false, log: 'Error: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 32 allows'}

  - id: aws-capacity
    title: AWS had no capacity for the instance type
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another zone or instance type.
    match:
      regex:
        - 'Insufficient(?:Instance|Host|ReservedInstance)?Capacity[:)"\\]'
        - 'We currently do not have sufficient \S+ capacity'
        - 'There is no Spot capacity available'
        - 'UnfulfillableCapacity'
    examples:
      - log: 'Error: creating EC2 Instance: InsufficientInstanceCapacity: status code: 500'
      - log: 'Error: We currently do not have sufficient m6a.xlarge capacity in the Availability Zone you requested (us-east-1a).'
      - log: 'Error: There is no Spot capacity available that matches your request.'
      - log: 'Error: UnfulfillableCapacity: Unable to fulfill capacity due to your request configuration.'
      - {matches: false, log: 'Unsupported: Your requested instance type (m9.large) is not supported in your requested Availability Zone'}
      - {matches: false, log: '[FAIL] Provider [It] falls back on InsufficientInstanceCapacity'}

  - id: aws-unavailable
    title: An AWS API was throttled or unavailable
    class: infra
    general: true
    advice: Usually too many jobs called AWS at once. Run the job again.
    match:
      regex:
        - 'RequestLimitExceeded: '
        - 'failed to get rate limit token, retry quota exceeded'
        - 'Throttling(?:Exception)?(?:: |\) when calling .*)Rate exceeded'
        - 'SlowDown: Please reduce your request rate'
        - '\((?:RequestLimitExceeded|SlowDown)\) when calling'
        - '[Ee]rror(?: occurred)?: RequestLimitExceeded'
        - 'https response error StatusCode: 50[0234], Request'
        - 'An error occurred \((?:ServiceUnavailable|InternalError|InternalFailure|Unavailable|50[0234])\) when calling'
        - 'Server\.InternalError: '
        - 'OperationAborted: A conflicting conditional operation'
        - 'PriorRequestNotComplete: '
        - 'Connect timeout on endpoint URL: "https://[\w.-]+\.amazonaws\.com/'
        - 'InternalError: (?:An internal error has occurred|We encountered an internal error)'
        - 'Unavailable: The service is unavailable'
    examples:
      - log: 'level=error msg=Error: reading Route 53 zone: Throttling: Rate exceeded'
      - log: 'operation error IAM: CreateRole, https response error StatusCode: 503, RequestID: 1a'
      - log: 'Error: waiting for EC2 Instance: Server.InternalError: Internal error on launch'
      - log: 'Error: reading EC2 VPC: RequestLimitExceeded: Request limit exceeded.'
      - log: 'Error: operation error EC2: DescribeVpcs, failed to get rate limit token, retry quota exceeded, 0 available, 5 requested'
      - log: 'Error: uploading object: SlowDown: Please reduce your request rate.'
      - log: 'An error occurred (RequestLimitExceeded) when calling the RunInstances operation (reached max retries: 4): Request limit exceeded.'
      - log: 'Error: RequestLimitExceeded'
      - log: 'An error occurred (ServiceUnavailable) when calling the PutObject operation (reached max retries: 4): Service Unavailable'
      - log: 'Error: OperationAborted: A conflicting conditional operation is currently in progress against this resource.'
      - log: 'Error: creating Route 53 Record: PriorRequestNotComplete: The request was rejected because Route 53 was still processing a prior request.'
      - log: 'Error: creating EC2 Subnet: InternalError: An internal error has occurred'
      - log: 'Error: creating EC2 VPC: Unavailable: The service is unavailable. Please try again shortly.'
      - {matches: false, log: 'I0102 request.go:600] Throttling request took 1.2s, request: GET:https://10.0.0.1/apis'}
      - log: 'Connect timeout on endpoint URL: "https://sts.amazonaws.com/"'
      - log: 'Validate Response ec2/CreateVpc failed, not retrying, error RequestLimitExceeded: Request limit exceeded'

  - id: aws-not-yet-visible
    title: AWS did not yet show a resource that it had just created
    class: infra
    general: true
    advice: Its API is eventually consistent. Run the job again.
    match:
      all:
        - regex:
            - 'Error finding route after creating it'
            - 'level=(?:error|fatal) .*NoSuchBucket: '
            - 'level=(?:error|fatal) .*Invalid IAM Instance Profile name'
            - 'level=(?:error|fatal) .*InvalidNatGatewayID\.NotFound'
            - 'level=(?:error|fatal) .*Invalid(?:RouteTableID|NetworkInterfaceID|InstanceID|AllocationID|InternetGatewayID)\.NotFound'
            - 'level=(?:error|fatal) .*(?i:creating|waiting|tagging|reading|associating|attaching|authorizing) .*Invalid(?:SubnetID|VpcID|Group)\.NotFound.*-[0-9a-f]{8}'
            - 'level=(?:error|fatal) .*Provider produced inconsistent result after apply'
        # An ID in the configuration was written by a person.
        - not:
            output:
              - 'failed to (?:load|fetch) asset \\?"Install Config'
              - 'invalid \\?"install-config'
              - 'platform\.aws\.'
    examples:
      - log: 'level=error msg="Error: creating route: InvalidRouteTableID.NotFound: The routeTable ID rtb-0a1 does not exist"'
      - log: 'level=error msg=Error: creating NAT Gateway: InvalidSubnetID.NotFound: The subnet ID ''subnet-0a1b2c3d'' does not exist'
      - log: 'level=error msg="Error: Error finding route after creating it: Unable to find matching route for Route Table (rtb-0a1b2c3d)"'
      - log: 'level=error msg=Error: putting S3 Bucket tags: NoSuchBucket: The specified bucket does not exist'
      - log: 'level=error msg=Error: InvalidParameterValue: Value (ci-master-profile) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name'
      - log: "level=error msg=Error: creating route: InvalidNatGatewayID.NotFound: The natGateway ID 'nat-0a1b2c3d' does not exist"
      - log: 'level=error msg=Error: Provider produced inconsistent result after apply'
      - {matches: false, log: 'level=error msg="Error: launching instance: InvalidAMIID.NotFound: The image id ami-0a1 does not exist"'}
      - {matches: false, log: 'level=fatal msg=failed to load asset "Install Config": platform.aws.subnets: InvalidSubnetID.NotFound: The subnet ID subnet-0a1 does not exist'}
      - {matches: false, log: 'level=error msg=Error: InvalidSubnetID.NotFound: The subnet ID ''subnet-west'' does not exist'}
      - {matches: false, log: 'level=fatal msg=invalid "install-config.yaml" file: InvalidInstanceID.NotFound: The instance ID ''i-0a1b2c3d'' does not exist'}
      - {matches: false, log: 'level=fatal msg=failed to fetch asset "Install Config": platform.aws.subnets: reading subnets: InvalidSubnetID.NotFound: The subnet ID ''subnet-0a1b2c3d'' does not exist'}

  - id: cloud-slow-resource
    title: The cloud took too long to create a resource
    class: infra
    general: true
    advice: Its API was slow or throttled. Run the job again.
    match:
      regex:
        - 'Error copy/waiting'
        - 'level=(?:error|fatal) .*Future#WaitForCompletion: context has been cancelled'
        - 'level=(?:error|fatal) .*exceeded max wait time for \w+ waiter'
        - '(?:level=(?:error|fatal) |\* (?:module\.\S+\.)?aws_).*timeout while waiting for state to become'
    examples:
      - log: level=error msg="Error creating route - timeout while waiting for state to become 'success'"
      - log: 'level=error msg=Error: Error creating Blob "rhcos.vhd" (Container "vhd" / Account "cluster1"): Error copy/waiting: context deadline exceeded'
      - log: 'level=error msg=Error: waiting for creation of Linux Virtual Machine: Future#WaitForCompletion: context has been cancelled: StatusCode=200'
      - log: 'level=error msg=failed to create the NAT gateway: exceeded max wait time for NatGatewayAvailable waiter'
      - {matches: false, log: 'level=fatal msg="waiting for bootstrap-complete: timed out waiting for the condition"'}

  - id: cloud-provisioning-failed
    title: The cloud failed to create a cluster or a machine
    class: infra
    general: true
    last_resort: true
    # A wrong request can end in these ways too.
    retest: false
    advice: See the provider's status page and the account's quotas, and then run the job again.
    match:
      all:
        - not: {cause_line: true, output: '(?:localhost|127\.0\.0\.1|kubeadm)'}
        - regex:
            - '(?:[Ff]ailed|[Uu]nable) to (?:create|provision|launch) (?:\w+ )?(?:cluster|instance|VM)\b'
            - '[Ee]rror (?:creating|waiting for|launching) (?:\w+ )?(?i:cluster|instance|vm|virtual machine)\b'
            - 'ERROR: \(gcloud\.\S*(?:clusters|instances|deployments)\.create\) '
        - regex:
            - '(?:INTERNAL_ERROR|InternalServerError|Internal Server Error|InternalOperationError|InternalExecutionError)'
            - '(?:RESOURCE_EXHAUSTED|(?:request an increase of|Insufficient) .*quota\b)'
            - '(?:exceeded max wait time for \w+ waiter|Provisioning timed out)'
      within: 10
    examples:
      - log: |
          Error: failed to create cluster "shop"
          [✖]  exceeded max wait time for StackCreateComplete waiter
      - log: 'Error: error waiting for vm (7f3a) to create: error_detail: INTERNAL_ERROR'
      - log: 'ERROR: (gcloud.container.clusters.create) ResponseError: code=403, message=To create more, you must request an increase of your quota for region us-central1.'
      - {matches: false, log: 'ERROR: (gcloud.container.clusters.create) ResponseError: code=400, message=Master version "1.9" is unsupported.'}
      - {matches: false, log: 'Error: failed to create instance: POST http://127.0.0.1:8080/v1/instances: 500 Internal Server Error'}

  - id: gcp-quota
    title: The shared GCP project is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the project's owners to look for leaked resources.
    match:
      all:
        - regex:
            - 'Quota \\?.[A-Z][A-Z\d_]+\\?. exceeded'
            - 'QUOTA_EXCEEDED[:"\\\]]'
            - 'Error 403: .*, quotaExceeded'
            - 'Insufficient (?:regional|project) quota to satisfy request'
            - 'Maximum number of service accounts on project reached'
        - not:
            regex: &gcp-small
              - 'exceeded\. +Limit: 0(?:\.0)?\s'
              - 'CPUS\w*\\?. exceeded\. +Limit: \d\d?\.0'
              - 'request requires .[\d.]+. .*quota of .\d\.0'
              - 'request requires .\d\d[\d.]+. .*quota of .\d\d\.0'
              - 'request requires .\d\d\d[\d.]+. .*quota of .\d\d\d\.0'
    examples:
      - log: "Error 403: Quota 'CPUS' exceeded.  Limit: 600.0 in region us-east1."
      - log: 'ERROR: (gcloud.compute.instances.create) Could not fetch resource: QUOTA_EXCEEDED: too many instances in region us-east1'
      - log: 'Error: creating ManagedZone: googleapi: Error 403: The change would exceed quota for managed zones, quotaExceeded'
      - log: 'ERROR: Insufficient regional quota to satisfy request: resource "CPUS": request requires ''24.0'' and is short ''8.0''. project has a quota of ''600.0'' with ''16.0'' available.'
      - log: 'Error: creating service account: googleapi: Error 429: Maximum number of service accounts on project reached., rateLimitExceeded'
      - {matches: false, log: "Error 403: Quota 'NVIDIA_L4_GPUS' exceeded.  Limit: 0.0 in region us-east1."}
      - {matches: false, log: "Error 403: Quota 'CPUS' exceeded.  Limit: 24.0 in region us-east1."}
      - {matches: false, log: 'Insufficient regional quota to satisfy request: resource "IN_USE_ADDRESSES": request requires ''9.0'' and is short ''1.0''. project has a quota of ''8.0'' with ''8.0'' available.'}
      - {matches: false, log: 'Insufficient regional quota to satisfy request: resource "CPUS": request requires ''48.0'' and is short ''24.0''. project has a quota of ''24.0'' with ''24.0'' available.'}
      - {matches: false, log: 'Insufficient regional quota to satisfy request: resource "SSD_TOTAL_GB": request requires ''900.0'' and is short ''400.0''. project has a quota of ''500.0'' with ''500.0'' available.'}

  - id: gcp-capacity
    title: The GCP zone had no capacity
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another zone or machine type.
    match:
      any:
        - regex: &gcp-full
            - 'ZONE_RESOURCE_POOL_EXHAUSTED'
            - 'does not have enough resources available to fulfill (?:the )?request'
            - 'GCE_STOCKOUT'
        # gcloud prints the operation, with the reason among its fields.
        - sequence:
            - regex: 'ERROR: \(gcloud\.\S+\.create\) Operation \[<Operation$'
            - regex: *gcp-full
          within: 4
    examples:
      - log: "The zone 'zones/us-east1-b' does not have enough resources available to fulfill the request."
      - log: 'Error: waiting for instance to create: ZONE_RESOURCE_POOL_EXHAUSTED'
      - log: "ERROR: (gcloud.container.clusters.create) Operation finished with error: [GCE_STOCKOUT]: Instance 'gke-ci-1' creation failed"
      - {matches: false, log: "Machine type with name 'n9-standard-4' does not exist in zone 'us-east1-b'."}
      - log: |
          ERROR: (gcloud.container.clusters.create) Operation [<Operation
           clusterConditions: [<StatusCondition
           code: CodeValueValuesEnum(GCE_STOCKOUT, 1)

  - id: gcp-unavailable
    title: A GCP API was throttled or unavailable
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex:
            - '(?:^|[^"]|[=:]")googleapi: Error (?:429|50[0234])\b'
            - '[ :"]rateLimitExceeded'
            - ' - (?:Rate Limit Exceeded|Operation rate exceeded)'
            - 'ServiceException: 50[0234] '
            - 'gcloud crashed \((?:ConnectionError|ReadTimeout|ChunkedEncodingError)\)'
            - 'RATE_LIMIT_EXCEEDED'
            - 'Quota exceeded for quota metric .* per minute'
            - ' - Backend Error$'
            - 'There were concurrent policy changes'
            - 'Error 400: Service account ci-op-\S+ does not exist'
            - ', resourceNotReady'
            - 'Internal error\. Please try again or contact Google Support'
            - 'ERROR: \(gcloud\.\S+ .*(?:code=50[023]|HTTPError 50[023]|service is currently unavailable)'
        - sequence:
            - regex: 'ERROR: \(gcloud\.\S+ .*:$'
            - regex: ' - (?:Internal [Ee]rror|The resource \S+ is not ready)$'
          within: 1
    examples:
      - log: 'Error: creating Network: googleapi: Error 503: Backend unavailable, backendError'
      - log: 'Error: creating Firewall: googleapi: Error 403: Rate Limit Exceeded, rateLimitExceeded'
      - log: |
          ERROR: (gcloud.compute.instances.create) Could not fetch resource:
           - Rate Limit Exceeded
      - log: 'ServiceException: 503 Backend Error'
      - log: "ERROR: gcloud crashed (ConnectionError): ('Connection aborted.', RemoteDisconnected('Remote end closed connection without response'))"
      - log: 'Error: creating Instance: googleapi: got HTTP response code 403: reason RATE_LIMIT_EXCEEDED'
      - log: "ERROR: Quota exceeded for quota metric 'Read requests' and limit 'Read requests per minute' of service 'compute.example'"
      - log: |
          ERROR: (gcloud.compute.networks.create) Could not fetch resource:
           - Backend Error
      - log: 'Error: setting IAM policy: googleapi: Error 409: There were concurrent policy changes. Please retry the whole read-modify-write with exponential backoff., aborted'
      - log: "Error: creating Subnetwork: googleapi: Error 400: The resource 'projects/ci/global/networks/ci-1' is not ready, resourceNotReady"
      - log: "Error: waiting for instance to create: Internal error. Please try again or contact Google Support. (Code: '1A2B')"
      - log: 'ERROR: (gcloud.container.clusters.create) ResponseError: code=503, message=The service is currently unavailable.'
      - {matches: false, log: 'Error: creating Network: googleapi: Error 403: Permission denied, forbidden'}
      - log: 'level=error msg=Error: Request "Create IAM Members" returned error: googleapi: Error 400: Service account ci-op-abc-m@shop.iam.example does not exist., badRequest'
      - log: |
          ERROR: (gcloud.compute.firewall-rules.create) Some requests did not succeed:
           - The resource 'projects/shop/global/networks/e2e' is not ready
      - {matches: false, log: 'POST /cart - Internal error'}

  - id: ibmcloud-quota
    title: The shared IBM Cloud account is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the account's owners to look for leaked resources.
    match: {regex: 'will put the user over quota\. Allocated: [1-9]'}
    examples:
      - log: 'error creating load balancer: Creating a new load balancer will put the user over quota. Allocated: 50, Requested: 1, Quota: 50'
      - {matches: false, log: 'Creating a new instance will put the user over quota. Allocated: 0, Requested: 400, Quota: 200'}

  - id: azure-quota
    title: The shared Azure subscription is at a quota
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the subscription's owners to look for leaked resources.
    match:
      all:
        - regex:
            - 'results in exceeding (?:approved .*quota|quota limit)'
            - '(?:PublicIPCountLimitReached|StorageAccountCountLimitExceeded)'
            - 'ResourceGroupQuotaExceeded'
            - 'RoleAssignmentLimitExceeded'
            - 'ErrCode_InsufficientVCPUQuota'
        - not:
            regex: &azure-small
              - '(?:Current Limit|Maximum allowed): \d+, Current [\w ]+: 0,'
              - '(?:Current Limit|Maximum allowed): \d\d?, Current [\w ]+: \d+, Additional \w+: \d\d'
              - '(?:Current Limit|Maximum allowed): \d{3}, Current [\w ]+: \d+, Additional \w+: \d{3}'
    examples:
      - log: 'The operation results in exceeding approved standardDSv3Family Cores quota. Current Limit: 400, Current Usage: 396, Additional Required: 8'
      - log: 'Error: creating Public IP: Code="PublicIPCountLimitReached" Message="Cannot create more than 1000 public IP addresses for this subscription in this region."'
      - log: 'Error: creating Resource Group: Code="ResourceGroupQuotaExceeded" Message="Creating the resource group ''ci-1'' would exceed the quota of ''980''."'
      - log: 'Error: Code="RoleAssignmentLimitExceeded" Message="No more role assignments can be created."'
      - log: 'ERROR: (ErrCode_InsufficientVCPUQuota) Insufficient regional vcpu quota left for location eastus. left regional vcpu quota 4, requested quota 12'
      - {matches: false, log: 'The operation results in exceeding approved standardNCFamily Cores quota. Current Limit: 10, Current Usage: 0, Additional Required: 24'}
      - {matches: false, log: 'The operation results in exceeding approved Total Regional Cores quota. Current Limit: 100, Current Usage: 8, Additional Required: 192'}

  - id: azure-capacity
    title: Azure could not allocate or start a machine
    class: infra
    general: true
    advice: Capacity returns by itself. If it lasts, use another region or size.
    match:
      regex:
        - '\b(?:Overconstrained)?(?:Zonal)?Allocation(?:Request)?Failed\b'
        - 'We do not have sufficient capacity for the requested VM size'
        - 'OSProvisioningTimedOut'
        - 'AKSCapacity(?:HeavyUsage|Error)'
    examples:
      - log: 'Error: creating Linux Virtual Machine: Code="ZonalAllocationFailed" Message="Allocation failed."'
      - log: 'Error: Allocation failed. We do not have sufficient capacity for the requested VM size in this region.'
      - log: 'Error: Code="OSProvisioningTimedOut" Message="OS Provisioning for VM ''ci-master-0'' did not finish in the allotted time."'
      - log: 'ERROR: (AKSCapacityHeavyUsage) Creating a new cluster is unavailable at this time in region eastus.'
      - {matches: false, log: 'Error: creating Linux Virtual Machine: Code="InvalidParameter" Message="The value Standard_Z9 is not valid."'}

  - id: azure-unavailable
    title: An Azure API was throttled or unavailable
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex:
            - '(?:Subscription|Tenant|ResourceCollection)RequestsThrottled'
            - 'Number of \w+ requests for subscription .* exceeded the limit'
            - 'because too many requests have been received for this subscription'
            - 'Original Error: .*(?:StatusCode|Status)=(?:429|50[0234])\b'
        - regex: '(?:Code=\\?"|ERROR CODE: )'
          followed_by:
            - 'TooManyRequests\b'
            - 'AnotherOperationInProgress\b'
            - 'InternalOperationError\b'
            - 'RetryableError\b'
            - 'InternalServerError\b'
            - 'InternalExecutionError\b'
            - 'ServiceUnavailable\b'
            - 'GatewayTimeout\b'
    examples:
      - log: 'Error: creating subnet: Code="RetryableError" Message="A retryable error occurred."'
      - log: 'Error: reading Resource Group: Code="SubscriptionRequestsThrottled"'
      - log: "Error: Number of write requests for subscription '1a2b' over time interval '01:00:00' exceeded the limit of '1200'."
      - log: 'Error: The server rejected the request because too many requests have been received for this subscription.'
      - log: 'Error: network.SubnetsClient#Get: Failure responding to request: Original Error: autorest/azure: Service returned an error. Status=503'
      - log: 'Error: creating DNS record: Code="TooManyRequests" Message="Too many requests."'
      - log: 'Error: updating subnet: Code="AnotherOperationInProgress" Message="Another operation on this or dependent resource is in progress."'
      - log: 'Error: creating Linux Virtual Machine: Code="InternalOperationError" Message="Internal operation error."'
      - log: 'ERROR CODE: InternalServerError'
      - log: 'Error: creating Managed Disk: Code="InternalExecutionError" Message="An internal execution error occurred. Please retry later."'
      - log: 'ERROR CODE: ServiceUnavailable'
      - log: 'Error: reading Storage Account: Code="GatewayTimeout" Message="The gateway did not receive a response within the specified time period."'
      - {matches: false, log: 'Error: creating subnet: Code="AuthorizationFailed" Message="The client has no access."'}

  - id: openstack-quota
    title: The shared OpenStack cloud is full
    class: infra
    general: true
    advice: It clears as other jobs end. If it lasts, ask the cloud's owners to look for leaked resources.
    match:
      all:
        - regex:
            - 'Quota exceeded for (?:resources|cores|instances|ram)\b'
            - 'No valid host was found'
            - 'VolumeSizeExceedsAvailableQuota'
            - 'No more IP addresses available on network'
        - not: {regex: &openstack-small 'but already used 0 of '}
    examples:
      - log: "Error creating port: Quota exceeded for resources: ['port']."
      - log: 'Error waiting for instance to become ready: No valid host was found. There are not enough hosts available.'
      - log: 'Error creating volume: VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes quota.'
      - log: 'Error creating floating IP: No more IP addresses available on network 1a2b3c4d.'
      - {matches: false, log: 'Error creating server: Flavor m9.huge could not be found.'}
      - {matches: false, log: 'Error creating server: Quota exceeded for cores: Requested 32, but already used 0 of 20 cores'}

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
        - regex:
            - 'number of resources \(\d+\) is more than the limit of'
            - '\bSkuNotAvailable\b'
        - regex: *aws-small
        - regex: *gcp-small
        - regex: *azure-small
        - regex: *openstack-small
    examples:
      - log: *over-limit
      - log: 'It results in exceeding approved Total Regional Cores quota. Current Limit: 20, Current Usage: 4, Additional Required: 32'
      - log: 'Error: Code="SkuNotAvailable" Message="The requested size Standard_D8s_v3 is currently not available in location ''eastus''."'
      - log: 'Error: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 32 allows'
      - log: "Error 403: Quota 'NVIDIA_L4_GPUS' exceeded.  Limit: 0.0 in region us-east1."
      - log: "Error 403: Quota 'CPUS' exceeded.  Limit: 24.0 in region us-east1."
      - log: 'ERROR: resource "IN_USE_ADDRESSES": request requires ''9.0'' and is short ''1.0''. project has a quota of ''8.0'' with ''8.0'' available.'
      - log: 'ERROR: resource "CPUS": request requires ''48.0'' and is short ''24.0''. project has a quota of ''24.0'' with ''24.0'' available.'
      - log: 'ERROR: resource "SSD_TOTAL_GB": request requires ''900.0'' and is short ''400.0''. project has a quota of ''500.0'' with ''500.0'' available.'
      - log: 'It results in exceeding approved standardNCFamily Cores quota. Current Limit: 0, Current Usage: 0, Additional Required: 6'
      - log: 'It results in exceeding approved Total Regional Cores quota. Current Limit: 100, Current Usage: 8, Additional Required: 192'
      - log: 'Error creating server: Quota exceeded for cores: Requested 32, but already used 0 of 20 cores'
      - {matches: false, log: 'LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000'}

  - id: cloud-object-too-large
    title: One cloud object would exceed its fixed size limit
    class: code
    general: true
    advice: No other job shares this limit. Split the policy or security group, or make it smaller.
    match:
      regex:
        - 'RulesPerSecurityGroupLimitExceeded'
        - 'Cannot exceed quota for (?:\w+Per(?:Role|User|Group|InstanceProfile)|PolicySize)'
        - 'LimitExceeded: Maximum policy size'
    examples:
      - log: 'LimitExceeded: Cannot exceed quota for PolicySize: 6144'
      - log: 'Error: RulesPerSecurityGroupLimitExceeded: The maximum number of rules per security group has been reached.'
      - log: 'Error: LimitExceeded: Maximum policy size of 10240 bytes exceeded for role ci-master-role'
      - {matches: false, log: 'LimitExceeded: Cannot exceed quota for RolesPerAccount: 1000'}

  - id: cloud-credentials
    title: The cloud refused the job's credentials
    class: infra
    general: true
    retest: false
    advice: Ask whoever owns the job's secrets to renew them.
    match:
      regex:
        - 'InvalidClientTokenId'
        - 'AuthFailure: AWS was not able to validate'
        - 'security token included in the request is (?:expired|invalid)'
        - 'AADSTS7000(?:222|215)'
        - 'invalid_grant.*Invalid JWT Signature'
    examples:
      - log: 'InvalidClientTokenId: The security token included in the request is invalid.'
      - log: 'Error: AuthFailure: AWS was not able to validate the provided access credentials'
      - log: "ERROR: AADSTS7000222: The provided client secret keys for app '1a2b' are expired."
      - log: 'ERROR: There was a problem refreshing your current auth tokens: invalid_grant: Invalid JWT Signature.'
      - {matches: false, log: 'RequestLimitExceeded: Request limit exceeded.'}
