# GitHub Actions: runners, actions, caches and artifacts. The examples are composed.
version: 1
rules:
  - id: actions-runner-lost
    title: The runner went away during the job
    class: infra
    tags: [machine]
    general: true
    whole_job: true
    advice: Run the job again. If it dies at the same place, it is using up the runner's memory.
    match:
      any:
        - status: &lost
            - 'lost communication with the server'
            - 'We stopped hearing from agent'
            - 'The runner has received a shutdown signal'
            - 'The hosted runner encountered an error while running your job'
            - 'Received request to deprovision: '
            - 'The job was not acquired by Runner'
            - 'GitHub Actions has encountered an internal error'
            - 'was not started because it repeatedly failed to be acquired'
        - regex: *lost
    examples:
      - status: 'The hosted runner: Actions 4 lost communication with the server.'
      - log: '##[error]The runner has received a shutdown signal.'
      - log: 'Received request to deprovision: The request was cancelled by the remote provider.'
      - status: 'We stopped hearing from agent Hosted Agent. Verify the agent machine is running and has a healthy network connection.'
      - status: 'The hosted runner encountered an error while running your job. (Error Type: Disconnect).'
      - status: 'The job was not acquired by Runner of type hosted even after multiple attempts'
      - status: 'GitHub Actions has encountered an internal error when running your job.'
      - status: 'The job was not started because it repeatedly failed to be acquired (5 attempts).'
      - {matches: false, log: '##[error]The operation was canceled.'}

  - id: actions-billing
    title: The account has run out of Actions minutes or storage
    class: infra
    general: true
    retest: false
    advice: Ask the repository's owners to raise the limit or free some storage.
    match:
      any:
        - status: &billing
            - 'recent account payments have failed'
            - 'spending limit needs to be increased'
            - 'Artifact storage quota has been hit'
        - regex: *billing
    examples:
      - log: '##[error]Failed to CreateArtifact: Artifact storage quota has been hit.'
      - status: 'The job was not started because recent account payments have failed or your spending limit needs to be increased.'
      - {matches: false, log: &upload-timeout '##[error]Failed to CreateArtifact: Failed to make request after 5 attempts: Request timeout'}

  - id: actions-download-action
    title: The runner could not download an action
    class: infra
    general: true
    advice: GitHub was slow or limited the runner. Run the job again.
    match:
      all:
        - regex: '(?:##\[error\]|Error: ).*'
          followed_by:
            - 'Failed to download archive'
            - 'Can.t use .tar -xzf. extract archive file: \S+_actions'
            - 'An action could not be found at the URI .*(?:\b50[0234]\b|Service Unavailable)'
            - 'Failed to resolve action download info'
            - 'Action \S+ download has timed out'
            - 'Response status code does not indicate success: (?:429|5\d\d)'
            - 'The request was canceled due to the configured HttpClient\.Timeout'
        - not:
            output:
              - 'does not indicate success: 40[134]'
              - 'Failed to download archive .*\b40[134] \('
              - 'Unable to resolve action'
    examples:
      - log: '##[error]Response status code does not indicate success: 503 (Service Unavailable).'
      - log: "##[error]Failed to download archive 'https://code.example/repos/shop/setup/tarball/1a2b3c4' after 3 attempts."
      - log: "##[error]Can't use 'tar -xzf' extract archive file: /home/runner/work/_actions/_temp_1a2b/3c4d.tar.gz. return code: 2."
      - log: "##[error]An action could not be found at the URI 'https://code.example/repos/shop/setup/tarball/1a2b3c4' (503 Service Unavailable)"
      - log: '##[error]Failed to resolve action download info. Error: Service Unavailable'
      - log: "##[error]Action 'https://code.example/repos/shop/setup/tarball/1a2b3c4' download has timed out. Error: The operation was canceled."
      - log: '##[error]The request was canceled due to the configured HttpClient.Timeout of 100 seconds elapsing.'
      - {matches: false, log: &no-action '##[error]Unable to resolve action `shop/setup@v9`, unable to find version `v9`'}
      - matches: false
        log: |
          ##[error]Response status code does not indicate success: 401 (Unauthorized).
          ##[error]Failed to download archive 'https://code.example/repos/shop/setup/tarball/1a2b3c4' after 3 attempts.
      - {matches: false, log: "##[error]Failed to download archive 'https://code.example/repos/shop/setup/tarball/1a2b3c4': 404 (Not Found)"}
      - {matches: false, log: '##[error]Failed to resolve action download info. Error: Unable to resolve action `shop/setup@v9`, unable to find version `v9`'}

  - id: actions-storage
    title: The artifact or cache service failed
    class: infra
    general: true
    advice: Run the job again.
    match:
      any:
        - regex:
            - 'Failed to (?:(?:Create|Finalize|Delete)Artifact|ListArtifacts|GetSignedArtifactURL): Failed to make request after'
            - 'Failed to (?:(?:Create|Finalize|Delete)Artifact|ListArtifacts|GetSignedArtifactURL): Unable to make request'
            - 'Failed to (?:(?:Create|Finalize|Delete)Artifact|ListArtifacts|GetSignedArtifactURL): .*(?:Error from intermediary|<!DOCTYPE)'
            - 'Retry limit has been reached for chunk at offset'
            - 'Unexpected response\. Unable to upload chunk'
            - 'Artifact download failed after \d+ retries'
            - 'error writing layer blob: (?:not_found|failed to reserve cache|maximum timeout reached)'
            - '(?:^#\d+ ERROR|failed to solve): (?:failed to reserve cache|GitHub Actions is temporarily unavailable)'
            - '(?:##\[error\]|Error: |ERROR: ).*(?:Create Artifact Container|Finalize artifact upload|Artifact upload|List Artifacts) failed.*(?:timeout|ECONNRESET|ETIMEDOUT)'
            - '(?:##\[error\]|Error: |ERROR: ).*Unable to download (?:and extract )?artifact.*(?:timeout|ECONNRESET|ETIMEDOUT)'
            - '(?:##\[error\]|Error: |ERROR: ).*(?:Cache|Artifact) service responded with (?:429|5\d\d)'
            - '(?:##\[error\]|Error: |ERROR: ).*(?:getCacheEntry|reserveCache|downloadCache|uploadChunk|commitCache)\b.* failed: .*(?:ECONNRESET|ETIMEDOUT|socket hang up|[Tt]imeout)'
            - '(?:##\[error\]|Error: |ERROR: ).*Upload progress stalled'
            - '(?:##\[error\]|Error: |ERROR: ).*Blob storage chunk did not respond'
            - '(?:##\[error\]|Error: |ERROR: ).*Our services aren.t available right now'
        - sequence:
            - regex: '^#\d+ exporting to GitHub Actions Cache'
            - regex: 'ERROR: (?:failed to solve: )?(?:not_found|maximum timeout reached)$'
          within: 10
        # BuildKit's export to the cache, which gives the store's answer below it.
        - sequence:
            - regex: 'ERROR: .*error writing layer blob: (?:GET|PUT) https://\S+/actions-cache/'
            - regex: '^(?:RESPONSE \d{3}|ERROR CODE): '
            - contains: 'buildx failed with: '
          within: 30
    examples:
      - log: |
          ERROR: failed to solve: error writing layer blob: GET https://store.example/actions-cache/1a2-345
          ERROR CODE: BlobNotFound
          ##[error]buildx failed with: ------
      - log: *upload-timeout
      - log: 'Error: Retry limit has been reached for chunk at offset 0 to https://artifacts.example/1'
      - log: '##[error]Failed to FinalizeArtifact: Unable to make request: ECONNRESET'
      - log: '##[error]Failed to ListArtifacts: Received non-retryable error: Failed request: (403) Forbidden: Error from intermediary with HTTP status code 403 "Forbidden"'
      - log: '##[error]Unable to download and extract artifact: Artifact download failed after 5 retries.'
      - log: '##[error]Create Artifact Container failed: Request timeout: /_apis/pipelines/workflows/1/artifacts'
      - log: '##[error]Unable to download artifact(s): read ECONNRESET'
      - log: '##[error]Cache service responded with 503'
      - log: '##[error]getCacheEntry failed: connect ETIMEDOUT 192.0.2.7:443'
      - log: '##[error]Upload progress stalled.'
      - log: '##[error]Blob storage chunk did not respond in 30000ms'
      - log: "##[error]<h2>Our services aren't available right now</h2><p>We're working to restore all services as soon as possible.</p>"
      - {matches: false, log: '##[warning]Failed to restore: Cache service responded with 503'}
      - {matches: false, log: &same-name '##[error]Failed to CreateArtifact: Received non-retryable error: (409) Conflict: an artifact with this name already exists on the workflow run'}
      - log: '##[error]Unexpected response. Unable to upload chunk to https://pipelines.example/left'
      - log: 'ERROR: failed to solve: error writing layer blob: not_found'
      - {matches: false, log: 'Error: Unable to create a container for the artifact a:b at https://pipelines.actions.example/4c3f'}
      - log: 'ERROR: failed to solve: GitHub Actions is temporarily unavailable.'
      - {matches: false, log: 'ERROR: failed to reserve cache'}
      - log: |
          #15 exporting to GitHub Actions Cache
          #15 sending cache export 0.3s done
          #15 ERROR: not_found
          ERROR: failed to solve: not_found

  - id: actions-step-network
    title: An action's own request failed
    class: infra
    general: true
    advice: The server that it downloads from, or the way to it, failed. Run the job again.
    match:
      any:
        - regex:
            - '^[^"]*Error: (?:connect ETIMEDOUT \S+:443|Request timeout: /)'
            - '^##\[error\](?:\w*Error: )?read ECONNRESET'
            - '^##\[error\](?:\w*Error: )?socket hang up'
            - '^##\[error\](?:\w*Error: )?connect ETIMEDOUT \S+:443'
            - '^##\[error\](?:\w*Error: )?Request timeout: /'
            - '^##\[error\](?:\w*Error: )?Client network socket disconnected before secure TLS'
            - '^##\[error\](?:\w*Error: )?Connect Timeout Error'
            - '^##\[error\](?:\w*Error: )?(?:Premature close|other side closed|aborted)$'
            - '^##\[error\](?:\w*Error: )?Request failed with status code (?:429|50[234])$'
        - regex: '^(?:##\[error\]|Error: )[^"]*: connect ETIMEDOUT \S+:443'
        # The same, as copied from the web page.
        - sequence:
            - regex: '^Run actions/[\w/-]+@'
            - regex: '^\s*Error: (?:read ECONNRESET|socket hang up)$'
          within: 10
        - regex: '(?:##\[error\]|Error: ).*(?:Unexpected HTTP response: |Failed to get ID Token.*Error Code ?: )(?:429|5\d\d)'
        # AWS could not reach GitHub's token service.
        - regex: 'Couldn.t retrieve verification key from your identity provider'
        - sequence:
            - regex: 'tar: Unexpected EOF in archive'
            - regex: 'The process \S+/tar. failed with exit code 2'
          within: 5
        # An action that says what it could not do, and then prints the server's answer.
        - sequence:
            - regex: '^##\[error\](?:Could not|Failed to|Unable to) '
            - regex: '^\s+"?(?:code|status|statusCode)"?: 50[0234],?$'
          within: 5
        # Octokit, and a reset of a TLS connection, which a job's own servers seldom use.
        - sequence:
            - regex: '^(?:##\[error\])?RequestError \[HttpError\]: '
            - regex: '^\s+status: 50[0234],'
          within: 12
        # github-script prints the whole request before its own error.
        - sequence:
            - regex: '^RequestError \[HttpError\]'
            - regex: '^  status: (?:429|50[0234]),'
            - regex: '^##\[error\]Unhandled error: HttpError(?:$|: <|: .*(?:Server|Gateway|Unavailable|rate limit|Too Many))'
          within: 100
        - sequence:
            - regex: '(?:##\[error\]|Error: ).*Failed to get ID Token\. *$'
            - regex: '^\s+Error (?:Code ?: (?:429|5\d\d)|Message: (?:socket hang up|read ECONNRESET|Request timeout|connect ETIMEDOUT))'
          within: 4
        # An action gives the server's page, or only its status, as its error.
        - regex: '^##\[error\]Failed request: \((?:429|50[234])\)$'
        - sequence:
            - regex: '^##\[error\]<html>'
            - regex: '^<head><title>(?:50[234]|52\d) '
          within: 1
        - sequence:
            - regex: '^Error: read ECONNRESET$'
            - contains: at TLSWrap.onStreamRead
          within: 2
    examples:
      - log: '##[error]Unexpected HTTP response: 502'
      - log: |
          ##[error]Failed to list the project's files
          ##[error]{
            "status": 503
          }
      - log: |
          RequestError [HttpError]: Server Error
              status: 502,
      - log: '##[error]Failed to get the version list: connect ETIMEDOUT 192.0.2.7:443'
      - log: 'Error: connect ETIMEDOUT 192.0.2.7:443'
      - log: '##[error]read ECONNRESET'
      - log: '##[error]socket hang up'
      - log: '##[error]Error: connect ETIMEDOUT 192.0.2.7:443'
      - log: '##[error]Request timeout: /dist/v20.11.0/node-v20.11.0-linux-x64.tar.gz'
      - log: '##[error]Client network socket disconnected before secure TLS connection was established'
      - log: '##[error]Connect Timeout Error'
      - log: '##[error]AxiosError: Request failed with status code 502'
      - log: |
          Run actions/setup-node@v4
          Error: socket hang up
      - log: |
          /usr/bin/tar: Unexpected EOF in archive
          ##[error]The process '/usr/bin/tar' failed with exit code 2
      - log: |
          Error: read ECONNRESET
              at TLSWrap.onStreamRead (node:internal/stream_base_commons:217:20)
      - {matches: false, log: '##[error]Unexpected HTTP response: 404'}
      - log: '##[error]Premature close'
      - matches: false
        log: |
          Run shop/api-tests@v2
          Error: socket hang up
      - log: 'Error: Couldn''t retrieve verification key from your identity provider'
      - log: |
          RequestError [HttpError]
            status: 503,
          }
          ##[error]Unhandled error: HttpError
      - log: |
          ##[error]Error message: Failed to get ID Token.

                  Error Code : 503

                  Error Message: Failed request: (503)
      - log: '##[error]Failed request: (503)'
      - log: |
          ##[error]<html>
          <head><title>502 Bad Gateway</title></head>
      - matches: false
        log: |
          RequestError [HttpError]
            status: 502,
          }
          ##[error]Unhandled error: HttpError: Not Found

  - id: actions-workflow-invalid
    title: The workflow names something that is missing or retired
    class: code
    general: true
    advice: Correct the workflow file. If the base branch has the fix, rebase.
    match:
      any:
        - sequence:
            - regex: 'Failed to download action .*success: 404 '
            - regex: '^(?:##\[error\]|Error: )Response status code does not indicate success: 404 '
          within: 3
        - regex: 'The workflow is not valid\. \S+ \(Line: \d'
        - regex: 'This is a scheduled \S+ [\d.]+ (?:retirement|brownout)'
        - regex: '(?:##\[error\]|Error: )'
          followed_by:
            - 'Unable to resolve action .*(?:unable to find version|repository not found)'
            - 'Can.t find .action\.yml.'
            - 'The template is not valid'
            - 'Invalid workflow file'
            - 'Unrecognized named-value: '
            - 'This request has been automatically failed because it uses a deprecated version'
            - 'The version \S+ with architecture \S+ was not found'
            - 'Unable to find (?:Go|Node) version'
            - '.*an artifact with this name already exists'
    examples:
      - log: |
          ##[warning]Failed to download action 'https://code.example/repos/shop/setup/tarball/v9'. Error Response status code does not indicate success: 404 (Not Found).
          ##[warning]Back off 12.5 seconds before retry.
          ##[error]Response status code does not indicate success: 404 (Not Found).
      - log: *no-action
      - log: *same-name
      - log: "##[error]Can't find 'action.yml', 'action.yaml' or 'Dockerfile' under '/home/runner/work/cart/cart/.github/actions/setup'."
      - log: "##[error]The template is not valid. .github/workflows/ci.yml (Line: 20, Col: 14): Unexpected value ''"
      - log: 'Error: Invalid workflow file: .github/workflows/ci.yml#L12'
      - log: "##[error]Unrecognized named-value: 'secret'. Located at position 1 within expression: secret.TOKEN"
      - log: '##[error]This request has been automatically failed because it uses a deprecated version of `actions/upload-artifact: v3`.'
      - log: "##[error]The version '3.1' with architecture 'x64' was not found for Ubuntu 24.04."
      - log: "##[error]Unable to find Go version '1.2.99' for platform linux and architecture x64."
      - {matches: false, log: '##[error]Failed to resolve action download info. Error: Service Unavailable'}
      - log: 'This is a scheduled Ubuntu 20.04 retirement.'
      - log: 'The workflow is not valid. .github/workflows/ci.yml (Line: 9, Col: 5): A sequence was not expected'
