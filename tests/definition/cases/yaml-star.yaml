name: Example
trigger:
  on: schedule
  cron: * * * * *
steps:
  - {id: say, action: send_message, text: hi}
