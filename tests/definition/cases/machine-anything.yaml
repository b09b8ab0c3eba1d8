machine: order
initial: new
transitions:
  pay: {from: new, to: '*'}
  ship: {from: new, to: shipped, effect: {url: 'https://example.com/', expect: any}}
