name: Example
trigger: {on: message_posted}
steps:
  - id: say
    action: send_message
    text: "a\0b"
    name: "half \ud83d"
