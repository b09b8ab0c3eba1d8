# Try: interlock workflows run "Pay order" --input order=42
name: Pay order
trigger: {on: manual}
inputs:
  order: {type: string, required: true}
entity: {machine: order, id: '{{inputs.order}}', state: initiated, create: true}
steps:
  - {id: pay, action: transition, event: pay}
  - {id: tell, action: send_message, text: 'Order {{entity.id}} is {{entity.state}}.'}
