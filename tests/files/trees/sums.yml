variables:
  whole: {type: integer, default: 7}
  real: 1.5
  word: ab
  pause: 2s
  at: {type: vector, default: [1, 2]}
  items: {type: list<integer>, default: [1, 2, 1]}
  target: {type: optional<string>}
  checks: true
root:
  type: sequence
  nodes:
    - {type: modify, variable: whole, operation: divide, value: 2}
    - {type: invert, node: {type: modify, variable: whole, operation: divide, value: "{zero}"}}
    - {type: modify, variable: small, operation: add, value: 300}
    - {type: modify, variable: real, operation: multiply, value: "{real}"}
    - {type: modify, variable: word, operation: append, value: "{word}"}
    - {type: modify, variable: pause, operation: subtract, value: 5s}
    - {type: modify, variable: at, operation: add, value: [1, 1, 1]}
    - {type: modify, variable: items, operation: remove, value: 1}
    - {type: modify, variable: items, operation: append, value: "{whole}"}
    - {type: invert, node: {type: exists, variable: target}}
    - {type: set, variable: target, value: "{word}"}
    - {type: condition, test: "{target} == 'abab' and {items} contains 3 and {tenth} == 0.1"}
    - {type: clear, variable: checks}
