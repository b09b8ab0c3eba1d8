name: Seen
trigger: {on: reaction_added, emoji: eyse}
steps:
  - {id: two, action: add_reaction, emoji: 👀 ✅}
  - {id: known, action: add_reaction, emoji: large_red_square}
  - {id: echo, action: add_reaction, emoji: '{{trigger.emoji}}'}
