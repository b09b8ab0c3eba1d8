name: Example
trigger: {on: schedule, cron: 0 0 31 4 *}
steps:
  - {id: say, action: send_message, text: hi}
