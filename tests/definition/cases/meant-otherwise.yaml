name: Each condition here is valid, and none asks what it seems to
inputs: {dry: boolean}
trigger:
  on: webhook
  filter: trigger.author != "deploy-bot"
entity: {machine: order, id: '${{ payload.id }}', state: []}
throttle:
cancel_on: {on: message_posted, match: trigger.text == "abort"}
steps:
  - {id: ask, action: request_approval, from: any, message: 'Pay ${{payload.sum}}?', timeout_secs: 9}
  - {id: a, action: stop, if: steps.ask.output.approved != "false"}
  - {id: b, action: stop, if: inputs.dry != "true"}
  - {id: c, action: stop, if: 'trigger.text == "abort {{payload.tag}}"'}
  - {id: d, action: stop, if: trigger.text == "a" || "b"}
  - {id: e, action: stop, if: 'contains(trigger.text, "P1")'}
  - {id: f, action: stop, if: headers.x-kind == "push"}
