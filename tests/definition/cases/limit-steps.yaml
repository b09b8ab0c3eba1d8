# limits: definition_steps=2
name: Example
trigger: {on: message_posted}
steps:
  - id: both
    steps:
      - {id: a, action: stop}
      - {id: b, action: stop}
