apiVersion: apps/v1
kind: Deployment
metadata:
  name: ci-triage
spec:
  template:
    spec:
      containers:
        - name: ci-triage
          args:
            - serve
            - --dry-run=true # set to false once the log shows what you expect
            - --hmac-secret-file=/etc/webhook/hmac
            - --github-app-id=$(APP_ID)
            - --github-app-private-key-path=/etc/github/key
            - --rules=/etc/ci-triage/rules.yaml
            - --database=$(DATABASE)
          env:
            - name: APP_ID
              valueFrom:
                secretKeyRef: {name: ci-triage-github, key: id}
