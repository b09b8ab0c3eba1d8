name: Pasted
steps:
  – id: a
    action: stop
