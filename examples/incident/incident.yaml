# A signed alert pages whoever is on call, and escalates if nobody looks within 15 minutes.
name: Incident
channel: incidents
trigger:
  on: webhook
  verify: {scheme: standard, secret: ALERT_HOOK}
  filter: payload.status == "firing"
  # A monitor repeats an alert while it fires. One that fires again has a new start.
  dedupe: '{{payload.alert_id}} {{payload.started_at}}'
steps:
  - id: announce
    action: send_message
    text: '🚨 {{payload.service}}: {{payload.summary}}. React with 👀 to take it.'
  - id: page
    action: send_dm
    to: '@oncall'
    text: '{{payload.service}} needs you in #incidents: {{payload.summary}}'
  - id: topic
    action: set_channel_topic
    topic: 'Incident: {{payload.service}}'
  - id: ack
    action: wait_for
    on: reaction_added
    emoji: eyes
    match: event.message_id == steps.announce.output.event_id
    timeout: 15m
  - id: taken
    if: '!steps.ack.output.timed_out'
    action: send_message
    reply_to: '{{steps.announce.output.event_id}}'
    text: '{{steps.ack.output.author_name}} is on it.'
  - id: escalate
    if: steps.ack.output.timed_out
    action: send_dm
    to: '@incident-lead'
    text: 'Nobody has taken this incident: {{payload.service}}: {{payload.summary}}'
