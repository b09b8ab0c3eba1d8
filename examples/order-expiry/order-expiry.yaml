# An order that is still unpaid after 30 minutes is canceled.
name: Order expiry
channel: orders
trigger: {on: entity_changed, machine: order, to: initiated}
steps:
  - id: grace
    action: delay
    duration: 30m
  # Without this `if`, `interlock check` points out that the order may have been paid meanwhile.
  - id: expire
    if: entity.state == "initiated"
    steps:
      - {id: cancel, action: transition, event: cancel}
      - {id: tell, action: send_message, text: 'Order {{entity.id}} was not paid, and is canceled.'}
