# Types hold themselves directly, through each other, through unions and through maps.
type: object
properties:
  previous: { $ref: "#" }
  shelf: { $ref: "#/$defs/Shelf" }
  tree: { $ref: "#/$defs/Tree" }
  filter: { $ref: "#/$defs/Filter" }
  nested: { $ref: "#/$defs/Nested" }
$defs:
  Shelf: { type: object, properties: { box: { type: object, required: [on], properties: { on: { $ref: "#/$defs/Shelf" } } } } }
  Tree: { type: object, additionalProperties: { $ref: "#/$defs/Tree" } }
  Nested: { anyOf: [{ type: integer }, { type: array, items: { $ref: "#/$defs/Nested" } }] }
  Filter:
    anyOf:
      - { type: object, required: [left], properties: { of: { $ref: "#/$defs/Filter" }, left: { type: integer } } }
      - { type: object, required: [right], properties: { of: { $ref: "#/$defs/Filter" }, right: { type: integer } } }
x-keeps:
  - '{"previous":{"previous":{}},"shelf":{"box":{"on":{}}},"tree":{"a":{"b":{}}},"nested":[1,[2,[]]],"filter":{"of":{"left":1},"right":2}}'
x-refuses:
  - ['{"previous":{"tree":{"a/b":{"c":1}}}}', '/previous/tree/a~1b/c', 'type']
  - ['{"nested":[[true]]}', '/nested/0/0', 'type']
