# Up to draft 7 the siblings of `$ref` are ignored.
$schema: http://json-schema.org/draft-07/schema#
type: object
properties:
  code: { $ref: "#/definitions/Code", maxLength: 1 }
dependencies: { code: [issuer] }
definitions:
  Code: { type: string, minLength: 2 }
x-keeps:
  - '{"code":"abc","issuer":1}'
x-refuses:
  - ['{"code":"a","issuer":1}', '/code', 'minLength']
  - ['{"code":"ab"}', '/issuer', 'dependentRequired']
