allOf:
  - $ref: shared/envelope.yaml
  - required: [name]
    properties:
      eventType: { const: UserCreated }
      eventVersion: { const: "1.0" }
      name: { type: string }
