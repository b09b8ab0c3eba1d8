name: Example
trigger: {on: webhook}
steps:
  - id: call
    action: call_webhook
    url: example.com/hook
    method: fetch
    headers: {Host: a, X Token: b, X-Note: "a\nb"}
    body: x
    json: {}
    expect: [200, 99]
