# Uses of another file's types that need copies of them.
type: object
properties:
  plain: { $ref: "parts/lent.yaml#/$defs/Card" }
  paid: { oneOf: [{ $ref: "parts/lent.yaml#/$defs/Card" }, { $ref: "parts/lent.yaml#/$defs/Cash" }] }
  stops: { type: array, uniqueItems: true, items: { $ref: "parts/lent.yaml#/$defs/Stop" } }
x-keeps:
  - '{"plain":{"kind":"voucher"},"paid":{"kind":"card","last4":"0042"}}'
  - '{"stops":[{"next":{"at":{"zip":"1"}}},{"next":{"at":{"zip":"2"}}}]}'
x-refuses:
  - ['{"paid":{"kind":"card","last4":42}}', '/paid/last4', 'type']
