name: Pasted
trigger: {on: manual}
steps:
  - {id: a, action: stop}
