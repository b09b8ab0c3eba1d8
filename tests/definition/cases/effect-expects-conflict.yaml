machine: charge
initial: captured
final: [refunded]
transitions:
  refund:
    from: captured
    to: refunded
    effect: {url: 'https://example.com/refund', expect: [200, 409]}
