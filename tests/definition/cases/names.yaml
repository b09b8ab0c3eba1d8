name: Example
trigger: {on: webhook}
steps:
  - {id: note, action: set, values: {total: 1}}
  - id: say
    action: send_message
    if: steps_nite_output_x == 1
    text: |
      Release {{version}} by {{trigger_author}}
        {{steps.last.output.status}} {{vars.totl}} {{inputs.size}}
      {{item}} {{error.code}} {{event.text}} {{entity.id}} {{trigger.text | upper}}
  - {id: last, action: stop, reason: "世界 {{steps.say.output.eventid}} {{steps.say.sent}}"}
