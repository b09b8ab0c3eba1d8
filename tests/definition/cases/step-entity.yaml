name: Example
trigger: {on: webhook}
steps:
  - {id: a, action: transition, event: "{{trigger.op}}"}
  - {id: b, action: request_approval, for: pay, message: Pay?}
  - {id: c, action: wait_for, on: entity_changed, emoji: eyes}
