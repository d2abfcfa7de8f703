type: reactive_selector
nodes:
  - {type: gate, isMatch: true, node: {type: hold, tag: alert}}
  - {type: hold, tag: idle}
