name: Example
trigger: {on: schedule, cron: 0 25 * * *, timezone: Europe/Berln}
steps:
  - {id: say, action: send_message, text: hi}
