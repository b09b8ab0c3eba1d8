name: Pay
trigger: {on: webhook}
entity: {machine: order, id: '{{trigger.order_id}}', state: initiated, create: true}
steps:
  - {id: pay, action: transition, event: pay}
  - {id: tell, action: send_message, text: 'Order {{entity.id}} is paid'}
