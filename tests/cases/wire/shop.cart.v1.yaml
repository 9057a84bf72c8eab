x-event: { type: created, topic: cart }
type: object
additionalProperties: false
properties:
  size: { enum: [small, large] }
