asyncapi: 3.0.0
info:
  title: Shipping
  version: 4.2.0
defaultContentType: application/json
channels:
  parcels:
    address: shipping.{region}.parcels
    description: What happens to parcels, by region.
    parameters:
      region:
        enum: [eu, us]
    messages:
      dispatched:
        $ref: '#/components/messages/ParcelDispatched'
      delivered:
        $ref: '#/components/messages/ParcelDelivered'
operations:
  reportParcels:
    action: send
    channel:
      $ref: '#/channels/parcels'
components:
  messageTraits:
    carried:
      headers:
        type: object
        required: [carrier]
        properties:
          carrier: { type: string, minLength: 1 }
          attempt: { type: integer, minimum: 1 }
  messages:
    ParcelDispatched:
      name: shipping.ParcelDispatched
      summary: A parcel left the depot.
      x-event: { partitionKey: /parcelId }
      traits:
        - $ref: '#/components/messageTraits/carried'
      payload:
        type: object
        required: [parcelId, orderId, weightGrams]
        properties:
          parcelId: { type: string, format: uuid }
          orderId: { type: string, format: uuid }
          weightGrams: { type: integer, minimum: 1 }
    ParcelDelivered:
      name: shipping.ParcelDelivered
      summary: A parcel reached its recipient.
      x-event: { partitionKey: /parcelId }
      traits:
        - $ref: '#/components/messageTraits/carried'
      payload:
        type: object
        required: [parcelId, deliveredAt]
        properties:
          parcelId: { type: string, format: uuid }
          deliveredAt: { type: string, format: date-time }
          signedBy: { type: string, nullable: true, x-sensitive: true }
