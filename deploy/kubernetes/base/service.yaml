apiVersion: v1
kind: Service
metadata:
  name: ci-triage
  labels: {app: ci-triage}
spec:
  selector: {app: ci-triage}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: metrics, port: 9090, targetPort: metrics}
