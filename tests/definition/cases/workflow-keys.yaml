Name: Example
enabled: no
trigger: webhook
steps: []
