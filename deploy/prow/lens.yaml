# Add this lens to Prow's config.yaml, and start ci-triage with --lens-addr=:8889.
# Expose that port in its Service, to Deck alone: the lens has no sign-in.
deck:
  spyglass:
    lenses:
      - lens:
          name: ci-triage
        required_files:
          - ^finished\.json$
        remote_config:
          endpoint: http://ci-triage:8889/
          title: CI triage
          priority: 1
