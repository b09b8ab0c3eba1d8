machine: my order
initial: new
transitions:
  pay: {from: new, to: paid, require: {approval: "@finance"}, actors: []}
  ship: {from: [], to: [a, b], requires: }
  refund: {from: paid, to: new, requires: {approval: "@finance", qourum: 2}}
rules: [{reach: paid}]
