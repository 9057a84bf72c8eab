allOf:
  - $ref: shared/envelope.yaml
  - required: [fullName]
    properties:
      eventType: { const: UserCreated }
      eventVersion: { const: "2.0" }
      fullName: { type: string }
