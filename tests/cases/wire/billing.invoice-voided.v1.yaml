x-event: { topic: billing }
type: object
required: [schemaVersion]
properties:
  schemaVersion: { type: string }
  # A concert's, not the message's.
  eventId: { type: string }
