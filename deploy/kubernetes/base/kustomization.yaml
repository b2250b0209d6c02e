# ci-triage as a Prow external plugin: one replica, with SQLite on a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: prow
resources:
  - deployment.yaml
  - service.yaml
  - volume.yaml
images:
  - name: ci-triage
    newName: registry.example/ci-triage # where you pushed the image
    newTag: v0.1.0
configMapGenerator:
  - name: ci-triage-rules
    files: [rules.yaml]
    options:
      disableNameSuffixHash: true # the rules reload, so an edit needs no restart
