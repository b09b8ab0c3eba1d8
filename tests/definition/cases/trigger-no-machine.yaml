name: Example
trigger: {on: entity_changed, to: paid}
steps:
  - {id: say, action: send_message, text: hi}
