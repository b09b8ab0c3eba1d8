machine: order
initial: new
transitions:
  pay:
    from: new
    to: paid
    effect:
      url: https://{{data.host}}/pay
      json: {who: "{{trigger.author}}", order: "{{entity.di}}"}
      retry: {attemps: 2}
