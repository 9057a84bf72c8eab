x-event: { topic: billing }
type: object
required: [schemaVersion, total]
properties:
  schemaVersion: { const: 1 }
  total: { type: integer }
  eventId: { type: string }
