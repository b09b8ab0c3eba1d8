name: Example
trigger: {on: message_posted}
steps:
  - id: say
    action: send_message
    text: !env HOME
    if: ! trigger.is_reply
  - id: also
    action: stop
    if: !trigger.is_reply && trigger.text == "go"
