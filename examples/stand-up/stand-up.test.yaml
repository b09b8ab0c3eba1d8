# A Friday, two days before Berlin's clocks go forward.
start: 2027-03-26T08:00:00+01:00
members:
  Dana: []
  Scout: {answers: 'Two fixes shipped.'}

scenarios:
  - name: it runs on weekdays at 09:00 Berlin time, in winter and in summer
    steps:
      - wait: 1h
      - expect:
          messages:
            - {text: '@Scout what changed*', mentions: [Scout]}
            - 'Stand-up: Two fixes shipped.'
      # The weekend is an hour short.
      - wait: 2d22h59m
      - expect: {messages: []}
      - wait: 1m
      - expect: {runs: [completed, completed]}

  - name: somebody else's reply does not count, and a silent agent is reported
    members:
      Scout: []
    steps:
      - wait: 1h
      - {reply: Nothing from me., by: Dana}
      - wait: 10m
      - expect:
          messages: ['@Scout what changed*', 'Stand-up: no news from Scout today.']

  - name: an agent that answers every mention cannot cause an endless loop
    members:
      Scout: {answers: I am blocked too.}
    steps:
      - {post: I am blocked on the migration., by: Dana}
      - expect:
          runs: [completed, completed, completed, completed, completed,
                 completed, completed, completed, completed, completed]
          decisions: [{reason: loop_cut, workflow: Hand-off}]
      # The cut does not silence the workflow for anyone else.
      - {post: Still blocked., by: Dana}
      - expect: {decisions: [loop_cut]}
