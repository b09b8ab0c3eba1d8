# Try: interlock channels post general "deploy v1.2"
# Stop the server and start it again: the request is still there. Then:
#      interlock approvals list
#      interlock approvals approve ID
name: Deploy approval
trigger:
  on: message_posted
  filter: str_starts_with(trigger.text, "deploy ")
steps:
  - id: gate
    action: request_approval
    # Asks whoever posted, so that one person can try it. A team names a role: '@release-manager'.
    from: '{{trigger.author}}'
    message: Go ahead with "{{trigger.text}}"?
    timeout: 24h
    on_denied:
      - id: denied
        action: send_message
        text: 'Denied by {{steps.gate.output.approver_name}}: {{trigger.text}}'
  - id: approved
    action: send_message
    text: 'Approved by {{steps.gate.output.approver_name}}: {{trigger.text}}'
