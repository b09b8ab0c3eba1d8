name: Example
trigger:
	on: webhook
steps:
  - {id: say, action: send_message, text: hi}
