type: object
required: [eventId, eventType, eventVersion]
properties:
  eventId: { type: string }
  eventType: { type: string }
  eventVersion: { type: string }
