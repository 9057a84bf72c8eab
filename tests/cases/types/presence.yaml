# Absent, null and empty stay distinct, and unknown fields are dropped even where the schema forbids them.
type: object
additionalProperties: false
required: [id, closedBy]
properties:
  id: { type: string }
  closedBy: { type: [string, "null"] }
  note: { oneOf: [{ type: string }, { type: "null" }] }
  tags: { type: array, items: { type: string } }
  payload: {}
x-keeps:
  - '{"id":"","closedBy":null}'
  - '{"id":"a","closedBy":"b","note":null,"tags":[],"payload":null}'
x-rewrites:
  - ['{"later":{"a":[1]},"id":"a","closedBy":null}', '{"id":"a","closedBy":null}']
x-refuses:
  - ['{"id":"a"}', '/closedBy', 'required']
  - ['{"id":null,"closedBy":null}', '/id', 'type']
  - ['{"id":"a","closedBy":null,"tags":null}', '/tags', 'type']
  - ['["a",null]', '', 'type']
  - ['{"id":"a","id":"b","closedBy":null}', '/id', 'repeatedKey']
  - ['{"id":"a","closedBy":null,"payload":{"k":1,"k":2}}', '/payload/k', 'repeatedKey']
  - ['{"id":"a","closedBy":null} x', '', 'syntax']
  - ['', '', 'syntax']
