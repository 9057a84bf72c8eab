# What producers send against their own schema, and a Protobuf enum.
type: object
properties:
  size: { type: integer, minimum: 1 }
  ratio: { type: number }
  hash: { type: integer, minimum: 0 }
  level: { enum: [1, 2], x-closed: true }
  code: { type: [string, integer] }
  ids: { type: array, items: { type: integer }, uniqueItems: true }
  some: { type: array, minItems: 1 }
  maybe: { type: [array, "null"] }
  labels: { type: object, additionalProperties: { type: string } }
  at: { type: string, format: date-time }
  state: { enum: [QUEUED, 0, DONE, 1], default: 1 }
  tier:
    oneOf:
      - { required: [class, days], properties: { class: { const: 1 }, days: { type: integer } } }
      - { required: [class], properties: { class: { const: 2 } } }
  route:
    oneOf:
      - { required: [from, to], properties: { from: { const: 1 }, to: { const: 1 } } }
      - { required: [from, to], properties: { from: { const: 1 }, to: { const: 2 } } }
      - { required: [from, to], properties: { from: { const: 2 }, to: { const: 2 } } }
  either:
    anyOf:
      - { properties: { v: { type: integer }, w: { type: array }, n: { type: integer } } }
      - { properties: { v: { type: string }, w: { type: "null" } } }
x-keeps:
  - '{"either":{"v":"7"}}'
  - '{"either":{"w":null}}'
  - '{"tier":{"class":"3"},"route":{"from":"1","to":"9"}}'
  - '{"size":1,"hash":18446744073709551615,"code":"7","maybe":null,"at":"2030-01-01T08:00:00+02:00","state":"DONE"}'
  - '{"state":1}'
  - '{"state":"LOST"}'
  - '{"state":2}'
x-rewrites:
  - ['{"size":"9007199254740993","ratio":"-0.5","level":"2"}', '{"size":9007199254740993,"ratio":-0.5,"level":2}']
  - ['{"hash":"18446744073709551615","ids":["1",2]}', '{"hash":18446744073709551615,"ids":[1,2]}']
  - ['{"ids":null,"labels":null}', '{"ids":[],"labels":{}}']
  - ['{"at":"2030-01-01T08:00:00.1234567"}', '{"at":"2030-01-01T08:00:00.1234567Z"}']
  - ['{"tier":{"days":"7","class":"1"}}', '{"tier":{"class":1,"days":7}}']
  - ['{"route":{"from":"1","to":"2"}}', '{"route":{"from":1,"to":2}}']
x-refuses:
  - ['{"tier":{"class":"1"}}', '/tier/days', 'required']
  - ['{"tier":{"class":"one"}}', '/tier/class', 'enum']
  - ['{"size":"0"}', '/size', 'minimum']
  - ['{"size":"1.5"}', '/size', 'type']
  - ['{"size":" 1"}', '/size', 'type']
  - ['{"size":"1,2"}', '/size', 'type']
  - ['{"ratio":"NaN"}', '/ratio', 'type']
  - ['{"level":"3"}', '/level', 'enum']
  - ['{"ids":[1,"1"]}', '/ids/1', 'uniqueItems']
  - ['{"some":null}', '/some', 'minItems']
  - ['{"at":"2030-01-01"}', '/at', 'format']
  - ['{"state":true}', '/state', 'type']
