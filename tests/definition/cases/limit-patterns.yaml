# limits: definition_patterns=1
name: Two patterns
trigger: {on: message_posted, filter: 'matches(trigger.text, "^P[12]")'}
steps:
  - {id: a, action: stop, if: 'matches(trigger.text, "test$")'}
