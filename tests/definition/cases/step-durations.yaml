name: Example
trigger: {on: message_posted}
steps:
  - {id: a, action: delay, duration: 5 minutes}
  - {id: b, action: delay, duration: 400d}
  - {id: c, action: delay, duration: "{{trigger.text}}"}
