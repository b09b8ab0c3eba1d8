# Try: interlock workflows run "Deliver order" --input order=42
# It is refused until the order is paid. Change `state: paid` to `state: initiated`,
# and `interlock check .` refuses the file itself.
name: Deliver order
trigger: {on: manual}
inputs:
  order: {type: string, required: true}
entity: {machine: order, id: '{{inputs.order}}', state: paid, create: true}
steps:
  - {id: deliver, action: transition, event: deliver}
  - {id: tell, action: send_message, text: 'Order {{entity.id}} is {{entity.state}}.'}
