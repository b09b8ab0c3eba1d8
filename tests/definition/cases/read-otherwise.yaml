name: Each of these loads, but not as it looks
trigger:
  on: webhook
  verify:
  dedupe: payload.id
steps:
  - id: ask
    action: request_approval
    from: alice, bob
    message: &co have ordered {payload.count} of {{payload.items[0]}}
  - id: call
    action: call_webhook
    url: https://example.com/
    headers: {Accept: text/plain, accept: text/html}
    json: {text: Hello, world, version: 1.10, phone: +4912345, n:1}
  - {id: again, action: call_webhook, url: 'https://example.com/', json: '{"a": 1}'}
  - {id: keep, action: set, values: {n: payload.n, type: item.created}}
