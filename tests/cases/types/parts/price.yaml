type: object
required: [amountMinor, currency]
properties:
  amountMinor: { type: number, minimum: 0 }
  currency: { enum: [EUR, USDC] }
