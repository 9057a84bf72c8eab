# Sensitive values are written but never shown.
type: object
properties:
  user: { type: string }
  pin: { type: string, writeOnly: true }
  keys: { type: array, items: { type: string, x-sensitive: true } }
  card: { type: object, x-sensitive: true, properties: { number: { type: string } } }
  proof: { oneOf: [{ type: string, x-sensitive: true }, { type: integer }] }
  pair: { type: array, prefixItems: [{ type: integer }, { type: string, format: password }] }
  login: { anyOf: [{ type: object, properties: { word: { writeOnly: true } } }, { type: object }] }
  limits: { type: object, additionalProperties: { type: integer }, x-sensitive: true }
  hint: { type: string }
  self: { type: boolean, default: true }
  old: { type: string, deprecated: true }
if: { required: [user] }
then: { properties: { hint: { x-sensitive: true }, token: { type: string, x-sensitive: true } } }
x-keeps:
  - '{"user":"ada","pin":"hush","keys":["hush"],"card":{"number":"hush"},"proof":"hush","pair":[1,"hush"],"token":"hush","later":"hush"}'
x-refuses:
  - ['{"limits":{"hush":"1"}}', /limits, type]
  - ['{"pin":["hush"]}', '/pin', 'type']
