name: Example
trigger
steps:
  - {id: say, action: send_message, text: hi}
