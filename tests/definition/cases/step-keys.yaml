name: Example
trigger: {on: message_posted}
steps:
  - {id: a, action: stop, parallel: 2, retry: 3, iff: x}
  - {id: b, entity: {machine: m, id: x}, steps: [{id: c, action: stop, if: yes}]}
  - {id: d, action: set, values: {1st: 007, x: .inf}, compute: {x: 1 +}}
