machine: order
initial: initiated
final: [delivered, canceled]
rules:
  - {reach: delivered, only_after: paid}
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
  deliver:
    from: paid
    to: delivered
    # Interlock makes this call itself, and only once the move has been allowed.
    effect:
      url: http://127.0.0.1:8421/deliver
      json: {order: '{{entity.id}}'}
