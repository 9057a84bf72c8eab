$defs:
  Card: { required: [kind], properties: { kind: { enum: [card] }, last4: { type: string } } }
  Cash: { required: [kind], properties: { kind: { enum: [cash] } } }
  Stop: { properties: { at: { properties: { city: { type: string } } }, next: { $ref: "#/$defs/Stop" } } }
  Broken: { $ref: gone.yaml }
