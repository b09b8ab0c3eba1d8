# The rule lives here, where only keepers can change it: no workflow can refund without it.
machine: payment
initial: captured
final: [refunded]
transitions:
  refund:
    from: captured
    to: refunded
    requires: {approval: '@finance', quorum: 2}
    effect:
      url: https://payments.example.com/refunds
      headers: {Authorization: 'Bearer {{secrets.PAYMENTS_KEY}}'}
      json: {payment: '{{entity.id}}', reason: '{{data.reason}}'}
