name: Example
trigger: {on: schedule, cron: "*/5 * * * * *"}
steps:
  - {id: say, action: send_message, text: hi}
