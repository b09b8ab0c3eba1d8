# Nothing yet.
---
