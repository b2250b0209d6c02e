# Container registries. The examples are composed.
version: 1
rules:
  - id: registry-rate-limit
    title: A container registry limited the rate of pulls
    class: infra
    advice: The limit resets by itself. To avoid it, sign in or pull through a mirror.
    match: {regex: 'toomanyrequests: |reached your (?:unauthenticated )?pull rate limit'}
    examples:
      - log: 'Error response from daemon: toomanyrequests: You have reached your pull rate limit.'
      - {matches: false, log: 'Error response from daemon: manifest for registry.example/app:v9 not found: manifest unknown'}
