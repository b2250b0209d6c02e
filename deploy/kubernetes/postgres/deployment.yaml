apiVersion: apps/v1
kind: Deployment
metadata:
  name: ci-triage
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0}
  template:
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: ci-triage}
      containers:
        - name: ci-triage
          env:
            # The URL becomes an argument, so the password is kept out of it.
            - name: DATABASE
              value: null
              valueFrom:
                secretKeyRef: {name: ci-triage-database, key: url}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: ci-triage-database, key: password}
          volumeMounts:
            - {mountPath: /var/lib/ci-triage, $patch: delete}
      volumes:
        - {name: data, $patch: delete}
