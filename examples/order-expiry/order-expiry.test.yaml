scenarios:
  - name: an unpaid order is canceled after 30 minutes, and cannot be paid then
    steps:
      - create: order/o-1
      - wait: 29m59s
      - expect: {entities: {order/o-1: initiated}}
      - wait: 1s
      - expect:
          entities: {order/o-1: canceled}
          messages: ['Order o-1 was not paid, and is canceled.']
      - {transition: pay, entity: order/o-1, refused: illegal_transition}

  - name: a paid order is left alone
    steps:
      - create: order/o-1
      - wait: 10m
      - {transition: pay, entity: order/o-1}
      - wait: 1w
      - expect:
          entities: {order/o-1: paid}
          messages: []
          run: {status: completed, steps: {expire: skipped}}
