# GitHub Actions: runners, actions, caches and artifacts. The examples are composed.
version: 1
rules:
  - id: actions-runner-lost
    title: The runner went away during the job
    class: infra
    general: true
    whole_job: true
    advice: Run the job again. If it dies at the same place, it is using up the runner's memory.
    match:
      any:
        - status: &lost 'lost communication with the server|We stopped hearing from agent|The runner has received a shutdown signal|The hosted runner encountered an error while running your job|request to deprovision the request|Received request to deprovision: |The job was not acquired by Runner|GitHub Actions has encountered an internal error|was not started because it repeatedly failed to be acquired'
        - regex: *lost
    examples:
      - status: 'The hosted runner: Actions 4 lost communication with the server.'
      - log: '##[error]The runner has received a shutdown signal.'
      - {matches: false, log: '##[error]The operation was canceled.'}
      - log: 'Received request to deprovision: The request was cancelled by the remote provider.'

  - id: actions-billing
    title: The account has run out of Actions minutes or storage
    class: infra
    general: true
    retest: false
    advice: Ask the repository's owners to raise the limit or free some storage.
    match:
      any:
        - status: &billing 'recent account payments have failed|spending limit needs to be increased|Artifact storage quota has been hit'
        - regex: *billing
    examples:
      - log: '##[error]Failed to CreateArtifact: Artifact storage quota has been hit.'
      - {matches: false, log: &upload-timeout '##[error]Failed to CreateArtifact: Failed to make request after 5 attempts: Request timeout'}

  - id: actions-download-action
    title: The runner could not download an action
    class: infra
    general: true
    advice: GitHub was slow or limited the runner. Run the job again.
    match:
      all:
        - regex: '(?:##\[error\]|Error: ).*(?:Failed to download archive|Can.t use .tar -xzf. extract archive file: \S+_actions|An action could not be found at the URI .*(?:\b50[0234]\b|Service Unavailable)|Failed to resolve action download info|Action \S+ download has timed out|Response status code does not indicate success: (?:429|5\d\d)|The request was canceled due to the configured HttpClient\.Timeout)'
        - not: {output: 'does not indicate success: 40[134]|Failed to download archive .*\b40[134] \(|Unable to resolve action'}
    examples:
      - log: '##[error]Response status code does not indicate success: 503 (Service Unavailable).'
      - {matches: false, log: &no-action '##[error]Unable to resolve action `shop/setup@v9`, unable to find version `v9`'}

  - id: actions-storage
    title: The artifact or cache service failed
    class: infra
    general: true
    advice: Run the job again.
    match:
      regex: 'Failed to (?:(?:Create|Finalize|Delete)Artifact|ListArtifacts|GetSignedArtifactURL): (?:Failed to make request after|Unable to make request|.*Error from intermediary)|Retry limit has been reached for chunk at offset|Artifact download failed after \d+ retries|(?:##\[error\]|Error: |ERROR: ).*(?:(?:Create Artifact Container|Finalize artifact upload|Artifact upload|List Artifacts) failed.*(?:timeout|ECONNRESET|ETIMEDOUT)|Unable to download (?:and extract )?artifact.*(?:timeout|ECONNRESET|ETIMEDOUT)|(?:Cache|Artifact) service responded with (?:429|5\d\d)|(?:getCacheEntry|reserveCache|downloadCache|uploadChunk|commitCache)\b.* failed: .*(?:ECONNRESET|ETIMEDOUT|socket hang up|[Tt]imeout)|Upload progress stalled|Blob storage chunk did not respond|Our services aren.t available right now)'
    examples:
      - log: *upload-timeout
      - {matches: false, log: '##[warning]Failed to restore: Cache service responded with 503'}
      - {matches: false, log: &same-name '##[error]Failed to CreateArtifact: Received non-retryable error: (409) Conflict: an artifact with this name already exists on the workflow run'}
      - log: 'Error: Retry limit has been reached for chunk at offset 0 to https://artifacts.example/1'

  - id: actions-step-network
    title: An action's own request failed
    class: infra
    general: true
    advice: The server that it downloads from, or the way to it, failed. Run the job again.
    match:
      any:
        - regex: '^[^"]*Error: (?:connect ETIMEDOUT \S+:443|Request timeout: /)|^##\[error\](?:\w*Error: )?(?:read ECONNRESET|socket hang up|connect ETIMEDOUT \S+:443|Request timeout: /|Client network socket disconnected before secure TLS|Connect Timeout Error)'
        - regex: '^(?:##\[error\]|Error: )[^"]*: connect ETIMEDOUT \S+:443'
        # The same, as copied from the web page.
        - sequence: [{regex: '^Run actions/[\w/-]+@'}, {regex: '^\s*Error: (?:read ECONNRESET|socket hang up)$'}]
          within: 10
        - regex: '(?:##\[error\]|Error: ).*(?:Unexpected HTTP response: |Failed to get ID Token.*Error Code ?: )(?:429|5\d\d)'
        - sequence: [{regex: 'tar: Unexpected EOF in archive'}, {regex: 'The process \S+/tar. failed with exit code 2'}]
          within: 5
        # Octokit, and a reset of a TLS connection, which a job's own servers seldom use.
        - sequence: [{regex: '^(?:##\[error\])?RequestError \[HttpError\]: '}, {regex: '^\s+status: 50[0234],'}]
          within: 12
        - sequence: [{regex: '^Error: read ECONNRESET$'}, {contains: at TLSWrap.onStreamRead}]
          within: 2
    examples:
      - log: '##[error]Unexpected HTTP response: 502'
      - {matches: false, log: '##[error]Unexpected HTTP response: 404'}
      - log: |
          RequestError [HttpError]: Server Error
              status: 502,
      - log: '##[error]Failed to get the version list: connect ETIMEDOUT 192.0.2.7:443'

  - id: actions-workflow-invalid
    title: The workflow names something that is missing or retired
    class: code
    general: true
    advice: Correct the workflow file. If the base branch has the fix, rebase.
    match:
      regex: '(?:##\[error\]|Error: )(?:Unable to resolve action .*(?:unable to find version|repository not found)|Can.t find .action\.yml.|The template is not valid|Invalid workflow file|Unrecognized named-value: |This request has been automatically failed because it uses a deprecated version|The version \S+ with architecture \S+ was not found|Unable to find (?:Go|Node) version|.*an artifact with this name already exists)'
    examples:
      - log: *no-action
      - log: *same-name
      - {matches: false, log: '##[error]Failed to resolve action download info. Error: Service Unavailable'}
