name: Example
trigger: {on: webhook}
steps:
  - {id: say, action: send_message, text: "{{secrets.KEY}}", if: secrets.KEY == "x"}
  - {id: keep, action: set, values: {a: {"{{secrets.KEY}}": 1}}}
  - id: call
    action: call_webhook
    url: https://{{payload.host}}/hook
    headers: {A: "{{secrets.KEY | truncate(4)}}", B: "{{secrets}}"}
