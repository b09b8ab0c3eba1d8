# `open_ticket` comes from the package in this folder.
name: Bug report
trigger:
  on: reaction_added
  emoji: bug
steps:
  - id: ticket
    action: open_ticket
    tracker: https://tracker.example.com
    token: '{{secrets.TRACKER_TOKEN}}'
    title: '{{trigger.message_text | truncate(80)}}'
    priority: high
    retry: {attempts: 3}
  - id: tell
    action: send_message
    reply_in_thread: true
    text: 'Filed as ticket {{steps.ticket.output.number}}.'
