asyncapi: 2.6.0
info: { title: Fleet, version: 7.10 }
channels:
  fleet/{depot}/trucks/{truck-id}:
    parameters:
      depot: { schema: { type: string, enum: [NO, on] } }
      truck-id: { schema: { type: integer } }
    subscribe:
      message:
        oneOf:
          - $ref: '#/components/messages/Parked'
          - name: fleet.TruckLeft.v3
            payload: { $ref: '#/components/schemas/Vehicle' }
    publish:
      message:
        payload: { type: object, properties: { stop: { type: object, properties: { at: { enum: [16:30, 2030-01-01] } } } } }
  fleet.heartbeat:
    subscribe:
      message: { name: fleet.Heartbeat }
  fleet.fuel:
    subscribe:
      message:
        name: Fuelled
        payload: { $ref: fleet.truck-fuelled.v2.json }
components:
  messages:
    Parked:
      name: fleet.TruckStopped
      x-version: 1.10
      headers: { type: object, required: [bay], properties: { bay: { type: string } } }
      traits:
        - name: fleet.TruckParked
          headers: { required: [driver], properties: { driver: { type: string } } }
      payload:
        type: object
        required: [bay]
        properties:
          bay: { type: integer }
          trailer: { $ref: '#/components/schemas/Vehicle', nullable: true }
  schemas:
    Vehicle:
      type: object
      discriminator: kind
      required: [kind, plate]
      properties: { kind: { type: string }, plate: { type: string } }
    Van:
      allOf:
        - $ref: '#/components/schemas/Vehicle'
        - { required: [seats], properties: { seats: { type: integer } } }
    Tanker:
      allOf:
        - $ref: '#/components/schemas/Vehicle'
        - { properties: { kind: { const: tank }, litres: { type: number } } }
