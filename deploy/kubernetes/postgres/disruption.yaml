apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ci-triage
  labels: {app: ci-triage}
spec:
  minAvailable: 1 # Prow's hook drops the events that nobody takes
  selector:
    matchLabels: {app: ci-triage}
