# A value that fits several variants keeps the fields of all, at every depth.
type: object
properties:
  target:
    anyOf:
      - { type: object, required: [site], properties: { site: { type: string }, door: { properties: { width: { type: integer } } } } }
      - { type: object, required: [box], properties: { box: { type: integer }, door: { properties: { code: { type: string } } } } }
  change:
    oneOf:
      - { required: [do, count], properties: { do: { enum: [add] }, count: { type: integer } } }
      - { required: [do, names], properties: { do: { enum: [add] }, names: { type: array } } }
      - { required: [do], properties: { do: { enum: [clear] } } }
  size: { type: [integer, string], minimum: 1, minLength: 2 }
  code: { type: string, anyOf: [{ maxLength: 1 }, { pattern: ^x }] }
  contact:
    type: object
    properties: { phone: { type: string }, email: { type: string } }
    anyOf: [{ required: [phone] }, { required: [email] }]
x-keeps:
  - '{"change":{"do":"add","names":[]}}'
  - '{"change":{"do":"move","to":1}}'
  - '{"target":{"site":"a","box":1,"door":{"width":2,"code":"c"}}}'
  - '{"target":{"site":5,"box":1}}'
  - '{"size":1,"code":"xyz","contact":{"email":"e"}}'
  - '{"size":"XL","code":"y"}'
x-refuses:
  - ['{"change":{"do":"add","count":"1"}}', /change/count, type]
  - ['{"target":{}}', '/target', 'anyOf']
  - ['{"target":{"box":"1"}}', '/target/box', 'type']
  - ['{"size":0}', '/size', 'minimum']
  - ['{"size":true}', '/size', 'type']
  - ['{"code":"yz"}', '/code', 'anyOf']
  - ['{"contact":{}}', '/contact', 'required']
