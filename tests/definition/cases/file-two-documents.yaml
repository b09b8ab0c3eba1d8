name: Example
trigger: {on: message_posted}
steps:
  - {id: say, action: send_message, text: hi}
---
name: Example
trigger: {on: message_posted}
steps:
  - {id: say, action: send_message, text: hi}
