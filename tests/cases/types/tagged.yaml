# The tag may come anywhere. An unknown one is kept whole; a known one with a bad body is an error.
type: object
properties:
  step:
    required: [by]
    properties: { by: { type: string } }
    oneOf:
      - { required: [do, kg], properties: { do: { enum: [weigh] }, kg: { type: number } } }
      - { required: [do], properties: { do: { enum: [seal, tape] } } }
  method: { oneOf: [{ $ref: "#/$defs/Card" }, { $ref: "#/$defs/Cash" }, { type: string }], x-closed: true }
  spare: { $ref: "#/$defs/Card" }
$defs:
  Card: { type: object, required: [type, last4], properties: { type: { const: card }, last4: { type: string } } }
  Cash: { type: object, required: [type], properties: { type: { const: cash } } }
x-keeps:
  - '{"step":{"do":"weigh","by":"a","kg":1.25}}'
  - '{"step":{"kg":0.1,"by":"a","do":"weigh"}}'
  - '{"step":{"do":"tape","by":"a"}}'
  - '{"step":{"by":"a","do":"scan","code":[1.5,{"b":null}]}}'
  - '{"method":{"last4":"1","type":"card"},"spare":{"type":"card","last4":"2"}}'
  - '{"method":"none"}'
x-refuses:
  - ['{"step":{"do":"weigh","by":"a"}}', '/step/kg', 'required']
  - ['{"step":{"kg":"1","by":"a","do":"weigh"}}', '/step/kg', 'type']
  - ['{"step":{"by":"a"}}', '/step/do', 'required']
  - ['{"step":{"do":1,"by":"a"}}', '/step/do', 'enum']
  - ['{"step":{"do":"scan"}}', '/step/by', 'required']
  - ['{"step":{"do":"seal","by":"a","do":"weigh"}}', '/step/do', 'repeatedKey']
  - ['{"method":{"type":"coin"}}', '/method/type', 'enum']
  - ['{"spare":{"last4":"2"}}', '/spare/type', 'required']
