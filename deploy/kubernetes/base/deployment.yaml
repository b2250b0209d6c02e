apiVersion: apps/v1
kind: Deployment
metadata:
  name: ci-triage
  labels: {app: ci-triage}
spec:
  replicas: 1
  strategy:
    type: Recreate # one pod at a time may hold the SQLite file
  selector:
    matchLabels: {app: ci-triage}
  template:
    metadata:
      labels: {app: ci-triage}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ci-triage
          image: ci-triage
          args:
            - serve
            - --dry-run=true # set to false once the log shows what you expect
            - --hmac-secret-file=/etc/webhook/hmac
            - --github-endpoint=http://ghproxy
            - --github-endpoint=https://api.github.com
            - --github-token-path=/etc/github/token
            - --bucket=gs://example-prow-logs
            - --rules=/etc/ci-triage/rules.yaml
            - --database=$(DATABASE)
          env:
            - {name: DATABASE, value: /var/lib/ci-triage/ci-triage.db}
            - {name: GOMEMLIMIT, value: 400MiB}
          ports:
            - {name: http, containerPort: 8888}
            - {name: health, containerPort: 8081}
            - {name: metrics, containerPort: 9090}
          startupProbe: # leaves time for a migration
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /healthz/ready, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 300Mi}
            limits: {memory: 512Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: hmac, mountPath: /etc/webhook, readOnly: true}
            - {name: github, mountPath: /etc/github, readOnly: true}
            - {name: rules, mountPath: /etc/ci-triage, readOnly: true}
            - {name: data, mountPath: /var/lib/ci-triage}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: hmac
          secret: {secretName: hmac-token} # the one that hook uses
        - name: github
          secret: {secretName: ci-triage-github} # not Prow's: it ignores its own comments
        - name: rules
          configMap: {name: ci-triage-rules}
        - name: data
          persistentVolumeClaim: {claimName: ci-triage}
        - name: tmp # zip files, while they are read
          emptyDir: {}
