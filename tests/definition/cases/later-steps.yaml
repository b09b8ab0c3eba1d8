name: Ship
trigger: {on: webhook}
entity: {machine: order, id: '{{payload.id}}'}
steps:
  - {id: charge, action: call_webhook, url: 'https://example.com/charge'}
  - {id: pay, action: transition, event: pay}
  - {id: receipt, if: steps.charge.output.ok, action: send_message, text: Paid}
  - {id: stock, for_each: payload.items, action: call_webhook, url: 'https://example.com/{{item}}'}
  - {id: short, if: '!steps.stock.output.json.in_stock', action: stop}
  - {id: where, action: set, values: {url: 'https://example.com/orders/{{payload.id}}'}}
  - {id: packed, action: wait_for, on: reaction_added, timeout: 1d}
  - {id: ship, action: call_webhook, url: '{{vars.url}}/ship'}
