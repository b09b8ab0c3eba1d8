name: Example
trigger: {on: webhook}
steps:
  - {id: a, action: send_message, text: hi, reply_in_thread: true}
  - {id: b, action: add_reaction, emoji: eyes}
