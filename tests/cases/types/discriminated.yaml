# A discriminator takes a variant's own values, and never forces a name that the field rules out.
type: object
properties:
  own: { discriminator: t, oneOf: [{ $ref: "#/$defs/Card" }, { $ref: "#/$defs/Bank" }] }
  crate: { nullable: true, type: object, allOf: [{ $ref: "#/$defs/Crate" }] }
  numbered:
    discriminator: { propertyName: t, mapping: { "1": "#/$defs/com.acme.Small" } }
    oneOf: [{ $ref: "#/$defs/com.acme.Small" }]
$defs:
  Card: { required: [t, last4], properties: { t: { enum: [visa, amex] } } }
  Bank: { required: [t], properties: { t: { enum: [sepa, ach] } } }
  Crate: { type: object, discriminator: t, required: [t], properties: { t: { enum: [COLD_CRATE, DRY_CRATE] } } }
  ColdCrate: { allOf: [{ $ref: "#/$defs/Crate" }, { required: [degrees], properties: { degrees: { type: integer } } }] }
  com.acme.Small: { required: [t, size], properties: { t: { type: integer } } }
x-keeps:
  - '{"own":{"t":"amex","last4":1},"crate":{"t":"COLD_CRATE","degrees":4},"numbered":{"t":1,"size":2}}'
  - '{"own":{"t":"ach"},"crate":null,"numbered":{"t":2,"weight":3}}'
  - '{"crate":{"t":"DRY_CRATE","vents":2}}'
x-refuses:
  - ['{"own":{"t":"visa"}}', '/own/last4', 'required']
  - ['{"crate":{"t":"COLD_CRATE"}}', '/crate/degrees', 'required']
  - ['{"numbered":{"t":1}}', '/numbered/size', 'required']
