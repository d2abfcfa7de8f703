# Edit and save this while the `hot_reload` example runs.
variables:
  laps: {type: integer}
  reach: 4
root:
  type: sequence
  nodes:
    - {type: WalkTo, target: "{reach}"}
    - {type: wait, duration: 1s}
    - {type: WalkTo, target: 0, speed: 2}
    - {type: modify, variable: laps, operation: add, value: 1}
