name: Frø
steps:
  - {id: say, action: send_message, text: hi}
