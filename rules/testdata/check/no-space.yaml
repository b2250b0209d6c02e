version:1
labels: true
