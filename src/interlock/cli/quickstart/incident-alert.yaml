# Try: interlock channels post general "P1 database down"
name: Incident alert
trigger:
  on: message_posted
  filter: str_contains(trigger.text, "P1")
steps:
  - id: alert
    action: send_message
    text: '🚨 Incident reported by {{trigger.author_name}}: {{trigger.text}}'
