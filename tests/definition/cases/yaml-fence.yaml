```yaml
name: Pasted
```
