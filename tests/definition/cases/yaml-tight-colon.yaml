name: Example
trigger:
  on:webhook
  filter: true
