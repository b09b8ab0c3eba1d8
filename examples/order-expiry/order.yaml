machine: order
initial: initiated
final: [paid, canceled]
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
