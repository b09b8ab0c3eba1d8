# Wrong on purpose: `interlock check` refuses it, and so does a server.
name: Deliver unpaid
trigger: {on: webhook}
entity: {machine: order, id: '{{trigger.order_id}}', state: initiated}
steps:
  - {id: deliver, action: transition, event: deliver}
