x-event: { type: created, topic: wishlist }
type: object
additionalProperties: false
properties:
  size: { enum: [small, large] }
