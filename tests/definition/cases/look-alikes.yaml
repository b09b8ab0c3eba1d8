name: Typed with another keyboard
trigger:
  on: schedule
  cron: 0 9 * * 1–5
steps:
  - {id: a, action: delay, duration: ５m}
  - {id: b, action: stop, if: 'str_contains(trigger.text，"a")'}
  - {id: c, action: send_message, text: '｛｛trigger.text｝｝ {{trigger.text | default(“-”)}}'}
  - {ID: d, action: send_message, text: null}
