x-event: { topic: billing }
type: object
required: [schemaVersion, totalMinor]
properties:
  schemaVersion: { const: 2 }
  totalMinor: { type: integer }
  eventId: { type: string }
