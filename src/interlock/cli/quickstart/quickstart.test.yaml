# Try: interlock test .
members: [Dana]

scenarios:
  - name: a P1 message raises an alert, and other talk does not
    steps:
      - {post: Lunch anyone?, by: Dana}
      - {post: P1 database down, by: Dana}
      - expect:
          messages: ['🚨 Incident reported by Dana: P1 database down']

  - name: a deploy waits for its approval
    steps:
      - {post: deploy v1.2, by: Dana}
      - wait: 23h
      - expect: {run: waiting_approval, messages: []}
      - approve: Dana
      - expect: {messages: ['Approved by Dana: deploy v1.2']}

  - name: a denied deploy goes no further
    steps:
      - {post: deploy v1.3, by: Dana}
      - deny: Dana
      - expect: {messages: ['Denied by Dana: deploy v1.3'], run: cancelled}

  - name: an order is delivered only once it is paid
    steps:
      - {run: Deliver order, inputs: {order: '42'}, refused: precondition_failed}
      - {run: Pay order, inputs: {order: '42'}}
      - {run: Deliver order, inputs: {order: '42'}}
      - expect:
          messages: [Order 42 is paid., Order 42 is delivered.]
          entities: {order/42: delivered}

  - name: a canceled order cannot be paid
    entities: {order/7: initiated}
    steps:
      - {transition: cancel, entity: order/7}
      - {run: Pay order, inputs: {order: '7'}, refused: precondition_failed}
