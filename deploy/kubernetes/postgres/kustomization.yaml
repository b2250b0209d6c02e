# Two replicas that share a PostgreSQL database, which you provide.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: prow
resources:
  - ../base
  - disruption.yaml
patches:
  - path: deployment.yaml
  - patch: |
      $patch: delete
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: ci-triage}
