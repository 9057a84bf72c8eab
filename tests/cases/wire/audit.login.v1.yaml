x-event: { partitionKey: /actors/1/a~1b }
type: object
required: [meta]
properties:
  actors: { type: array, items: { type: object, properties: { a/b: { type: [string, integer, "null"] } } } }
  meta:
    type: object
    required: [type, version]
    properties:
      id: { type: string }
      type: { const: audit/login }
      version: { const: 1 }
