name: Example
trigger: {on: message_posted}
steps:
  - id: say
    action: send_message
    text: Fixed in #12 today
    channel: #general
