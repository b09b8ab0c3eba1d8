# On weekdays at 09:00 in Berlin, ask the agent Scout for news, and post what it says.
name: Stand-up
channel: team
trigger: {on: schedule, cron: '0 9 * * 1-5', timezone: Europe/Berlin, missed: skip}
steps:
  - id: ask
    action: send_message
    text: '@Scout what changed since the last stand-up?'
  # A reply that comes before this step begins still counts.
  - id: answer
    action: wait_for
    on: message_posted
    from: '@Scout'
    match: event.reply_to == steps.ask.output.event_id
    timeout: 10m
  - id: summary
    if: '!steps.answer.output.timed_out'
    action: send_message
    text: 'Stand-up: {{steps.answer.output.text | truncate(2000)}}'
  - id: silence
    if: steps.answer.output.timed_out
    action: send_message
    text: 'Stand-up: no news from Scout today.'
