```yaml
labels: true
```
