name: Example
trigger: {on: schedule, interval: 30, cron: "@daily"}
steps:
  - {id: say, action: send_message, text: hi}
