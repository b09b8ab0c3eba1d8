# limits: state_name_length=4
machine: order
initial: new
transitions:
  pay: {from: new, to: paid}
  deliver: {from: paid, to: delivered}
