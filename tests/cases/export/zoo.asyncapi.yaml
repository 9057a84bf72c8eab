asyncapi: 2.6.0
info: { title: Zoo, version: '7' }
channels:
  pens/{pen}:
    parameters:
      pen: { schema: { type: integer } }
    publish:
      message:
        oneOf:
          - name: zoo.AnimalArrived
            headers: { type: object, properties: { keeper: { type: string } } }
            payload: { $ref: '#/components/schemas/Animal' }
          - name: zoo.FoodOrdered
            payload:
              oneOf: [$ref: '#/components/schemas/Hay', $ref: '#/components/schemas/Fish']
              discriminator:
                propertyName: kind
                mapping: { dry: '#/components/schemas/Hay', wet: '#/components/schemas/Fish' }
          - name: zoo.GateClosed
components:
  schemas:
    Animal: { type: object, discriminator: kind, required: [kind], properties: { kind: { type: string } } }
    Otter:
      allOf: [$ref: '#/components/schemas/Animal', properties: { swims: { type: boolean } }]
    Zebra:
      allOf: [$ref: '#/components/schemas/Animal', properties: { stripes: { type: integer } }]
    Hay: { type: object, properties: { kind: { type: string }, bales: { type: integer } } }
    Fish: { type: object, properties: { kind: { type: string }, kilos: { type: number, nullable: true } } }
