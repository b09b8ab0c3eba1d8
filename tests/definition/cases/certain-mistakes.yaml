name: Each step but the last is certain to go wrong
enabled:
trigger: {on: webhook}
throttle: {key: '{{trigger.message_id}}', limit: 1, per: 1m}
cancel_on: {on: reaction_added, emoji: 'x, eyes', from: }
steps:
  - {id: a, action: wait_for, on: message_posted, match: event.txt == "a"}
  - {id: b, action: stop, if: 3 < payload.n < 9}
  - {id: c, action: stop, if: '!trigger.text == "a"'}
  - {id: d, action: stop, if: 'trigger.text != ("a", "b")'}
  - {id: e, action: stop, if: payload.x != "a" || payload.x != "b"}
  - {id: f, action: stop, if: exists(trigger.text) && exists("payload.x")}
  - {id: g, action: stop, if: 'str_contains(trigger.text, 500)'}
  - {id: h, action: call_webhook, url: 'https://example.com/a b', body: "{{payload.a\u200b}}"}
  - {id: i, action: wait_for, on: webhook, match: exists(trigger.reply_to) && event.txt == "a"}
