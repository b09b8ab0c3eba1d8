# Anyone may ask for a refund. Two people from finance, never the one who asked, must agree.
name: Refund
channel: refunds
trigger: {on: manual}
inputs:
  payment: {type: string, required: true}
  reason: {type: string, required: true}
entity: {machine: payment, id: '{{inputs.payment}}', state: captured}
steps:
  - id: gate
    action: request_approval
    for: refund
    from: '@finance'
    quorum: 2
    message: '{{trigger.author_name}} asks to refund {{entity.id}}: {{inputs.reason}}'
    timeout: 3d
    on_denied:
      - id: declined
        action: send_dm
        to: '{{trigger.author}}'
        text: '{{steps.gate.output.approver_name}} declined {{entity.id}}: {{steps.gate.output.note}}'
  # The machine checks the state and the approval, and only then calls the payment provider.
  - id: refund
    if: entity.state == "captured"   # another request may have refunded it meanwhile
    action: transition
    event: refund
    data: {reason: '{{inputs.reason}}'}
  - id: done
    action: send_message
    reply_to: '{{steps.gate.output.event_id}}'
    text: '{{entity.id}} is {{entity.state}}.'
