name: Example
trigger: {on: message_posted}
steps:
  - id: say
   action: stop
