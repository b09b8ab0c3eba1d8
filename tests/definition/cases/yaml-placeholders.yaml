name: Example
trigger: {on: message_posted}
steps:
  - id: a
    action: send_message
    text: {{trigger.author}} said this
  - {id: b, action: send_message, text: Hi {{trigger.text | truncate(5)}}}
