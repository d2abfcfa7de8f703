variables:
  flag: false
  count: {type: integer, default: 2}
root: {type: running}
events:
  - event: hit
    priority: "{event.damage}"
    node:
      type: parallel
      nodes:
        - type: repeat
          count: 3
          node: {type: wait, duration: 2s}
        - type: timeout
          duration: 9s
          node:
            type: TakeTurns
            first: 1
            nodes: [{type: failure}, {type: Hold, tag: reel}]
        - {type: cooldown, duration: 1min, node: {type: modify, variable: count, operation: add, value: 1}}
