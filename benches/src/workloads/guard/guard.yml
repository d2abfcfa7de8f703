type: reactive_selector
nodes:
  - type: sequence
    name: flee
    nodes: [{type: IsHurt}, {type: Walk, to: 0}, {type: Task, id: 1, ticks: 3}]
  - type: reactive_sequence
    name: fight
    nodes:
      - type: SeesEnemy
      - type: sequence
        nodes:
          - type: Chase
          - type: retry
            count: 3
            node: {type: sequence, nodes: [{type: Task, id: 2, ticks: 2}, {type: IsLucky}]}
          - type: parallel
            success: all
            failure: any
            nodes: [{type: Task, id: 3, ticks: 2}, {type: Task, id: 4, ticks: 3}]
          - {type: Record, value: 5}
  - type: sequence
    name: patrol
    nodes:
      - {type: Walk, to: 4}
      - type: selector
        nodes: [{type: invert, node: {type: IsLucky}}, {type: Task, id: 6, ticks: 2}]
      - {type: Walk, to: -4}
      - {type: Task, id: 7, ticks: 2}
