name: Deploy
trigger: {on: manual}
steps:
  - {id: soak, action: delay, duration: 1h}
  - {id: ask, action: send_message, text: Go for production?}
  - {id: go, action: wait_for, on: message_posted, match: 'event.text == "go"'}
  - {id: tell, action: send_dm, to: channel-admin, text: Going}
