# What the campaign runs. SERVICE stands for the mock's URL. checks.py has its own copy of the rules.
machine: order
initial: initiated
final: [delivered, canceled]
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
  deliver:
    from: paid
    to: delivered
    effect: {url: 'SERVICE/deliver?ref={{entity.id}}', retry: {attempts: 8, backoff: 1s}}
---
name: echo
trigger: {on: message_posted, filter: 'str_starts_with(trigger_text, "echo-")'}
steps:
  - {id: begun, action: send_message, text: '{{trigger.text}} begun'}
  - {id: seen, action: add_reaction, emoji: 👀}
  - {id: told, action: send_dm, to: '@ann', text: '{{trigger.text}} told'}
---
name: delay
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - {id: wait, action: delay, duration: 2s}
  - {id: done, action: send_message, text: '{{payload.ref}} done'}
---
name: call
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - id: first
    action: call_webhook
    url: SERVICE/first?ref={{payload.ref}}
    retry: {attempts: 8, backoff: 1s}
  - {id: tell, action: send_message, text: '{{payload.ref}} first {{steps.first.output.body}}'}
  - id: second
    action: call_webhook
    url: SERVICE/second?ref={{payload.ref}}
    retry: {attempts: 8, backoff: 1s}
  - {id: done, action: send_message, text: '{{payload.ref}} second {{steps.second.output.body}}'}
---
name: slot
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
concurrency: {key: '{{payload.key}}', limit: 2, overflow: queue}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - id: first
    action: call_webhook
    url: SERVICE/first?ref={{payload.ref}}
    retry: {attempts: 8, backoff: 1s}
  - {id: done, action: send_message, text: '{{payload.ref}} first {{steps.first.output.body}}'}
---
name: gate
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - {id: ask, action: request_approval, from: '@judge', quorum: 2, message: '{{payload.ref}} asks'}
  - {id: done, action: send_message, text: '{{payload.ref}} done'}
---
# Only one member ever answers this one, by every route, so it must expire.
name: lone
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - id: ask
    action: request_approval
    from: '@judge'
    quorum: 2
    message: '{{payload.ref}} asks'
    timeout: 5s
    on_timeout: [{id: expired, action: send_message, text: '{{payload.ref}} expired'}]
  - {id: done, action: send_message, text: '{{payload.ref}} done'}
---
name: ship
trigger: {on: webhook, dedupe: '{{payload.ref}}'}
entity: {machine: order, id: '{{payload.order}}'}
steps:
  - {id: begun, action: send_message, text: '{{payload.ref}} begun'}
  - {id: deliver, action: transition, event: deliver}
  - {id: done, action: send_message, text: '{{payload.ref}} done'}
---
name: receipt
trigger: {on: entity_changed, machine: order, to: delivered}
steps:
  - {id: begun, action: send_message, text: '{{entity.id}} begun'}
---
name: tick
trigger: {on: schedule, interval: 1s, missed: all}
steps:
  - {id: begun, action: send_message, text: 'tick-{{trigger.timestamp}} begun'}
