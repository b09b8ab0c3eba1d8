# limits: loop_items=2
name: Example
trigger: {on: message_posted}
steps:
  - id: say
    action: send_message
    text: hi
    for_each: [1, 2, 3]
