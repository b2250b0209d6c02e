labels: true
---
labels: false
