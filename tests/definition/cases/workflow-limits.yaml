name: " "
trigger: {on: Webhook}
concurrency: {limit: 0, overflow: droop, key: "{{run.id}}"}
throttle: {limit: "5"}
steps:
  - {id: say, action: send_message, text: hi}
