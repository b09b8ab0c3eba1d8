# When an order is paid, deliver it.
name: Deliver
trigger: {on: entity_changed, machine: order, to: paid}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: 'Order {{entity.id}} is delivered'}
