# ci-triage as a GitHub App, with no Prow. Route the App's webhook to the Service.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ci-triage
resources:
  - ../base
patches:
  - path: deployment.yaml
