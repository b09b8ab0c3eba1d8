machine: order
initial: new
transitions:
  pay: {from: new, to: paid, actors: [any], requires: {approval: true}}
  ship: {from: paid, to: sent, actors: [Mia Wong], requires: {approval: any}}
