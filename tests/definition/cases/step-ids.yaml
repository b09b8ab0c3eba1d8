name: Example
trigger: {on: message_posted}
steps:
  - {id: tell-them, action: stop}
  - {id: tell_them, action: stop}
  - {id: two words, action: send_mesage}
  - {name: no id}
on_failure:
  - {id: tell-them, action: stop}
