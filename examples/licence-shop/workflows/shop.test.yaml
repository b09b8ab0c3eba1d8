mocks:
  - {method: POST, url: 'http://127.0.0.1:8421/deliver', reply: 200}
scenarios:
  - name: a paid order is delivered once, however often it is paid for
    steps:
      - &pay {webhook: {order_id: o-1}, workflow: Pay}
      - *pay
      - expect:
          calls: [{json: {order: o-1}, times: 1}]
          messages: [Order o-1 is paid, Order o-1 is delivered]
          entities: {order/o-1: delivered}
  - name: a canceled order is neither paid nor delivered
    entities: {order/o-2: initiated}
    steps:
      - {webhook: {order_id: o-2}, workflow: Cancel}
      - {webhook: {order_id: o-2}, workflow: Pay}
      - {transition: deliver, entity: order/o-2, refused: illegal_transition}
      - expect: {calls: [], entities: {order/o-2: canceled}}
