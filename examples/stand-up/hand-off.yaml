# Whoever says "blocked" gets the agent's attention. If the agent's answer says "blocked" too, this
# fires again: Interlock follows that chain, cuts it at 10 runs and records `loop_cut`.
name: Hand-off
channel: team
trigger:
  on: message_posted
  filter: str_contains(trigger.text, "blocked")
steps:
  - id: hand_off
    action: send_message
    reply_in_thread: true
    text: '@Scout please look into this.'
