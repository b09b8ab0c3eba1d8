name: Example
trigger:
  on: webhook
  filter: trigger.count
  verify: {scheme: githib, secret: "{{secrets.HOOK}}"}
steps:
  - {id: big, action: stop, if: trigger_count == 100}
