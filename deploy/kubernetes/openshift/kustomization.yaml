# The base on OpenShift, which gives each namespace its own range of user and
# group ids, and admits no pod that asks for others. For another variant, name
# it in place of ../base.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ci-triage}
      spec:
        template:
          spec:
            securityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
