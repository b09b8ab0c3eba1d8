# What can happen to an order. No workflow, command or API call can take another way.
machine: order
initial: initiated
final: [delivered, canceled]
transitions:
  pay: {from: initiated, to: paid}
  cancel: {from: initiated, to: canceled}
  deliver: {from: paid, to: delivered}
