name: Page
channel: support
trigger: {on: webhook, dedupe: '{{trigger.timestamp}}'}
cancel_on: {on: webhook}
steps:
  - {id: page, action: send_message, channel: ops, text: Please look}
  - {id: seen, action: wait_for, on: reaction_added, match: event.message_id == steps.page.output.event_id}
