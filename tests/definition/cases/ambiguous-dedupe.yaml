name: Invoice
trigger: {on: webhook, dedupe: '{{payload.supplier}}{{payload.number}}'}
steps:
  - {id: say, action: send_message, text: Received}
