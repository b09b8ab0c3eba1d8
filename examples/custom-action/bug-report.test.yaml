secrets: {TRACKER_TOKEN: t0ken}
history: [Checkout shows the wrong total]

scenarios:
  - name: a bug reaction opens a ticket, though the tracker stumbles
    mocks:
      - url: https://tracker.example.com/tickets
        reply: [503, {status: 201, json: {number: 42}}]
    steps:
      - react: bug
      - wait: retries
      - expect:
          calls: [{json: {title: Checkout shows the wrong total, priority: high}, times: 2}]
          messages: [Filed as ticket 42.]

  - name: the action itself can be mocked
    mocks:
      - {step: ticket, reply: {output: {number: 7}}}
    steps:
      - react: bug
      - expect: {messages: [Filed as ticket 7.], calls: []}
