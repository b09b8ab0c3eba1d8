name: Cancel
trigger: {on: webhook}
entity: {machine: order, id: '{{trigger.order_id}}', state: initiated}
steps:
  - {id: cancel, action: transition, event: cancel}
  - {id: tell, action: send_message, text: 'Order {{entity.id}} is canceled'}
