members:
  Ana: [finance]
  Ben: [finance]
  Cy: [finance]
  Sam: []
secrets: {PAYMENTS_KEY: k3y}
entities: {payment/p-1: captured}
mocks:
  - {method: POST, url: 'https://payments.example.com/refunds', reply: 200}

scenarios:
  - name: two others from finance must approve
    steps:
      - &ask {run: Refund, by: Ana, inputs: {payment: p-1, reason: charged twice}}
      - {approve: Ana, refused: self_approval}
      - {approve: Sam, refused: not_an_approver}
      - approve: Ben
      - {approve: Ben, refused: already_answered}
      - expect: {run: waiting_approval, calls: []}
      - approve: Cy
      - expect:
          calls: [{headers: {Authorization: Bearer k3y}, json: {payment: p-1, reason: charged twice}}]
          entities: {payment/p-1: refunded}
          messages: [p-1 is refunded.]

  - name: one denial ends it
    steps:
      - *ask
      - approve: Ben
      - {deny: Cy, note: it was charged once}
      - expect:
          dms: [{to: Ana, text: 'Cy declined p-1: it was charged once'}]
          entities: {payment/p-1: captured}
          run: cancelled

  - name: two requests for one payment refund it once
    steps:
      - *ask
      - *ask
      - approve: Ben
      - approve: Cy
      - approve: Ben
      - approve: Cy
      - expect: {calls: [{times: 1}], entities: {payment/p-1: refunded}}

  - name: nobody can refund without the workflow
    steps:
      - {transition: refund, entity: payment/p-1, by: Ana, refused: approval_required}

  - name: a provider that never answers leaves the payment for a keeper to settle
    mocks:
      - {url: 'https://payments.example.com/*', reply: timeout}
    steps:
      - *ask
      - approve: Ben
      - approve: Cy
      - wait: retries
      - expect: {entities: {payment/p-1: in_doubt}, run: waiting}
      - {resolve: happened, entity: payment/p-1}
      - expect: {entities: {payment/p-1: refunded}, run: completed}
