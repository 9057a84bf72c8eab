type: object
required: [eventType, eventVersion, data]
properties:
  eventType: { type: string }
  eventVersion: { type: string }
  data: { type: object, required: [id], properties: { id: { type: string } } }
$defs:
  Place: { type: object, properties: { city: { type: string } } }
