# `allOf` narrows a shared envelope. The type is a constant, and the version takes any minor of its major.
allOf:
  - $ref: parts/envelope.yaml
  - properties:
      eventType: { enum: [Merged], default: Merged }
      eventVersion: { const: "2.1" }
      data: { required: [count], properties: { count: { type: integer }, home: { $ref: "parts/envelope.yaml#/$defs/Place" } } }
      away: { $ref: "#/$defs/Place", required: [zone] }
$defs:
  Place: { type: object, properties: { zone: { type: integer } } }
x-keeps:
  - '{"eventType":"Merged","eventVersion":"2.1","data":{"id":"a","count":1,"home":{"city":"c"}},"away":{"zone":1}}'
  - '{"eventType":"Merged","eventVersion":"2.7","data":{"id":"a","count":1}}'
x-refuses:
  - ['{"eventVersion":"2.1","data":{"id":"a","count":1}}', '/eventType', 'required']
  - ['{"eventType":"Split","eventVersion":"2.1","data":{"id":"a","count":1}}', '/eventType', 'const']
  - ['{"eventType":"Merged","eventVersion":"3.0","data":{"id":"a","count":1}}', '/eventVersion', 'const']
  - ['{"eventType":"Merged","eventVersion":"2.1","data":{"count":1}}', '/data/id', 'required']
  - ['{"eventType":"Merged","eventVersion":"2.1","data":{"id":"a"}}', '/data/count', 'required']
  - ['{"eventType":"Merged","eventVersion":"2.1","data":{"id":"a","count":1},"away":{}}', '/away/zone', 'required']
