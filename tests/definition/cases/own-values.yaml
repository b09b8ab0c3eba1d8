name: Own values
trigger: {on: manual}
steps:
  - {id: start, action: set, values: {done: false, a: 1, b: '{{vars.a}}'}}
  - {id: count, action: set, compute: {n: vars.n + 1}}
  - id: revise
    for_each: [1, 2, 3]
    if: '!vars.done'
    steps:
      - {id: ask, action: call_webhook, url: 'https://example.com/', timeout_secs: 900}
      - {id: note, action: set, compute: {done: steps.ask.output.ok}}
