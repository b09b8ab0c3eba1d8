name: Example
trigger:
  on: message_posted
  emoji: eyes
  filter: "str_contains(trigger_txet, \"P1\") && steps_say_output_sent && payload.x"
steps:
  - {id: say, action: send_message, text: hi}
