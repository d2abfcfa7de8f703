variables:
  stock: {type: integer}
  haul: {type: integer}
root:
  type: reactive_selector
  nodes:
    - type: cooldown
      name: hide
      duration: 2s
      node:
        type: sequence
        nodes: [{type: InDanger}, {type: Task, id: 1, ticks: 2}, {type: wait, duration: 300ms}]
    - type: sequence
      name: sell
      nodes:
        - {type: condition, test: "{stock} >= 8"}
        - type: random
          weights: [3, 1]
          nodes: [{type: Task, id: 2, ticks: 2}, {type: Task, id: 3, ticks: 4}]
        - {type: set, variable: stock, value: 0}
    - type: sequence
      name: gather
      nodes:
        - type: Recover
          repairs: 2
          nodes:
            - type: timeout
              duration: 500ms
              node: {type: subtree, tree: Harvest, found: "{haul}"}
            - {type: Task, id: 4, ticks: 2}
        - {type: modify, variable: stock, operation: add, value: "{haul}"}
trees:
  Harvest:
    type: sequence
    nodes:
      - {type: Survey, hardness: "{effort}"}
      - {type: Task, id: 5, ticks: "{effort}"}
      - {type: chance, probability: 0.75}
      - {type: set, variable: found, value: "{effort}"}
      - {type: wait, duration: 100ms}
