apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ci-triage
  labels: {app: ci-triage}
spec:
  accessModes: [ReadWriteOnce] # SQLite needs a block device, not NFS
  resources:
    requests: {storage: 10Gi}
