asyncapi: 3.0.0
info: { title: Home, version: 1.0.0 }
channels:
  on: { address: lamps.on, messages: { switch: { $ref: '#/components/messages/switch' } } }
  off: { address: lamps.off, messages: { switch: { $ref: '#/components/messages/switch' } } }
  audit: { address: audit, messages: { dimmed: { $ref: '#/components/messages/dimmed' } } }
  levels:
    address: lamps.levels
    messages:
      dimmed: { $ref: '#/components/messages/dimmed' }
      tinted:
        name: home.Tinted
        payload: { required: [hue], properties: { hue: { type: integer, maximum: 360 }, lamp: { type: string } } }
  doors:
    address: doors
    messages:
      opened:
        name: home.Opened
        payload: { properties: { type: { enum: [door] }, how: { enum: [opened] }, by: { type: string } } }
      shut:
        name: home.Shut
        payload: { properties: { type: { enum: [door] }, how: { enum: [shut] } } }
      rang:
        name: home.Rang
        payload:
          oneOf:
            - { required: [type, tune], properties: { type: { const: bell }, tune: { type: string } } }
            - { required: [type, times], properties: { type: { const: bell }, times: { type: integer } } }
  questions:
    address: ask-home
    messages:
      asked:
        name: home.Asked
        correlationId: { location: $message.header#/request_id }
        payload: { properties: { what: { type: string } } }
  answers:
    address: 'reply-{queue}'
    messages:
      answered:
        name: home.Answered
        correlationId: { location: $message.payload#/ref }
        payload: { properties: { ref: { type: string } } }
  lost:
    address: reply-lost
    messages:
      gaveUp:
        name: home.GaveUp
        correlationId: { location: $message.header#/Message-Id }
        payload: { properties: { ref: { type: string } } }
  meters:
    address: meters
    messages:
      batch: { name: home.Batch, payload: { type: array, items: { type: integer } } }
      fitted:
        name: home.Fitted
        payload: { required: [id, serial], properties: { id: { type: integer }, serial: { type: string } } }
      metered:
        name: home.Metered
        payload:
          required: [id, reading]
          maxProperties: 3
          properties: { id: { type: string }, reading: { type: object, properties: { unit: { const: l } } } }
      raw: { name: home.Raw, payload: { additionalProperties: false, properties: { reading: { type: object } } } }
      reset:
        name: home.Reset
        payload: { required: [id], properties: { id: { type: string } }, additionalProperties: true }
  bills:
    address: bills
    messages:
      billed:
        name: home.Billed
        payload:
          required: [schemaVersion, id, amount]
          properties: { schemaVersion: { const: '1.0' }, id: { type: string }, amount: { type: integer } }
      noted:
        name: home.Noted
        payload: { properties: { id: { type: string }, note: { type: string }, type: { type: string } } }
      paid: { name: home.Paid, payload: { required: [op], properties: { op: { const: pay }, id: { type: string } } } }
      refunded:
        name: home.Refunded
        payload: { required: [op], properties: { op: { const: refund }, id: { type: string } } }
operations:
  report: { action: send, channel: { $ref: '#/channels/levels' } }
components:
  messages:
    switch: { name: home.Switch, payload: { properties: { lamp: { type: string } } } }
    dimmed: { name: home.Dimmed, payload: { properties: { percent: { type: integer }, lamp: { type: string } } } }
