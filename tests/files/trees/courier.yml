variables:
  pace: 1
root:
  type: sequence
  nodes:
    - {type: Drive, speed: "{pace}", goal: "{depot}", steps: "{driven}"}
    - {type: log, message: "arrived after {driven} steps"}
