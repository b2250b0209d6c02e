# Prow's configuration in these tests. Each test chooses a path strategy.
plank:
  job_url_prefix_config:
    "*": https://prow.example/view/
  default_decoration_config_entries:
    - config:
        utility_images: {clonerefs: a, initupload: b, entrypoint: c, sidecar: d}
        gcs_credentials_secret: unused
        gcs_configuration:
          bucket: gs://ci-logs
          path_strategy: explicit
          default_org: acme
          default_repo: main
          compress_file_types: ["*"]

decorate_all_jobs: true

presubmits:
  acme/shop: &presubmits
    # As ci-operator names them: the job, its context and its command all differ,
    # and one command is the start of another.
    - name: pull-ci-acme-main-e2e
      context: ci/prow/e2e
      rerun_command: /test e2e
      trigger: (?m)^/test( | .* )e2e,?($|\s.*)
      always_run: true
      spec: &pod {containers: [{image: tests, command: [make]}]}
    - name: pull-ci-acme-main-e2e-serial
      context: ci/prow/e2e-serial
      rerun_command: /test e2e-serial
      trigger: (?m)^/test( | .* )e2e-serial,?($|\s.*)
      always_run: true
      spec: *pod
    # As Istio and Knative name them.
    - name: build_shop_release-1.30
      rerun_command: /test build
      trigger: ((?m)^/test( | .* )build,?($|\s.*))|((?m)^/test( | .* )build_shop_release-1.30,?($|\s.*))
      always_run: true
      spec: *pod
    # With Prow's defaults.
    - {name: pull-unit, always_run: true, spec: *pod}
    - {name: pull-extra, always_run: true, optional: true, spec: *pod}
  acme/main: *presubmits
  other/shop: *presubmits
  acme/shop_v2: *presubmits
  other_corp/shop: *presubmits

periodics:
  - name: periodic-e2e-upgrade-rollback-4.2-to-4.3
    interval: 24h
    annotations: {prow.k8s.io/pubsub.project: acme, prow.k8s.io/pubsub.topic: jobs}
    extra_refs: [{org: acme, repo: shop, base_ref: main}]
    spec: *pod
