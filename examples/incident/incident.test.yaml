members:
  Dana: [oncall]
  Lee: [incident-lead]
secrets: {ALERT_HOOK: a shared phrase}

scenarios:
  - name: the on-call is paged and takes the incident
    steps:
      - webhook: &alert
          alert_id: a-1
          started_at: '2027-01-04T09:00:00Z'
          status: firing
          service: checkout
          summary: 40% errors
      - expect:
          messages: ['🚨 checkout: 40% errors*']
          dms: [{to: Dana, text: 'checkout needs you*'}]
          topic: 'Incident: checkout'
      - wait: 14m
      - {react: eyes, by: Dana}
      - expect:
          messages: [{text: Dana is on it., reply_to: '🚨 checkout*'}]
          dms: []
          run: completed

  - name: the lead is paged after 15 minutes of silence
    steps:
      - webhook: *alert
      - {react: thumbsup, by: Dana}
      - wait: 14m59s
      - expect: {dms: [{to: Dana}], run: waiting}
      - wait: 1s
      - expect:
          dms: [{to: Lee, text: 'Nobody has taken this incident: checkout: 40% errors'}]
          run: completed

  - name: a repeated or resolved alert pages nobody again
    steps:
      - webhook: *alert
      - webhook: *alert
      - webhook: {alert_id: a-2, status: resolved}
      - expect:
          dms: [{to: Dana}]
          decisions: [duplicate, filter_false]

  - name: an alert that fires again is a new incident
    steps:
      - webhook: *alert
      - {react: eyes, by: Dana}
      - wait: 1d
      - webhook:
          alert_id: a-1
          started_at: '2027-01-05T09:00:00Z'
          status: firing
          service: checkout
          summary: 60% errors
      - expect: {dms: [{to: Dana, text: '*40% errors'}, {to: Dana, text: '*60% errors'}]}

  - name: a forged alert is refused
    steps:
      - {webhook: *alert, signature: bad, refused: bad_signature}
      - expect: {runs: []}
