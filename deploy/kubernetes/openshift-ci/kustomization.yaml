# An example: ci-triage beside OpenShift's own Prow, prow.ci.openshift.org.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ci
resources:
  - ../openshift
patches:
  - path: deployment.yaml
