asyncapi: 3.1.0
info: { title: Yard, version: 9.0.0 }
channels:
  planned: { description: It has no messages yet. }
  gate:
    address: yard.{gate}.events
    messages:
      GateOpened:
        x-event: { name: yard.gate-opened, version: '2.3' }
        headers: { type: object, required: [gate], properties: { gate: { type: string } } }
        traits:
          - name: yard.Overridden
            headers: { required: [guard], properties: { guard: { type: string } } }
        payload: { $ref: '#/components/schemas/Wrapped' }
      yard.GateClosed:
        x-eventcatalog-message-version: 4.0.1
        payload: { type: object, required: [detail], properties: { detail: { properties: { locked: { type: boolean } } } } }
      yard.GateJammed:
        payload: { type: object, required: [detail], properties: { detail: { properties: { locked: { type: boolean } } } } }
operations:
  watch:
    action: receive
    channel: { $ref: '#/channels/gate' }
    messages: [{ $ref: '#/channels/gate/messages/GateOpened' }]
    reply:
      messages: [{ $ref: '#/channels/gate/messages/yard.GateClosed' }]
components:
  schemas:
    Wrapped:
      schemaFormat: application/schema+yaml;version=draft-07
      schema: { type: object, required: [schema], properties: { schema: { type: string } } }
