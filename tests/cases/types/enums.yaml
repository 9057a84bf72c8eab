# Enums are open unless marked, and keep each spelling.
type: object
properties:
  reason: { enum: [damaged, other, Other, "<=", ">=", A+, A-, "", self, 遅延] }
  level: { type: integer, enum: [-1, 0, 7] }
  side: { enum: [buy, sell], x-closed: true }
  grade: { oneOf: [{ const: good, description: As new. }, { const: worn }] }
  mixed: { enum: [auto, 1, true, null] }
  kind: { const: return }
x-keeps:
  - '{"reason":"other","level":-1,"side":"sell","grade":"worn","mixed":null,"kind":"return"}'
  - '{"reason":"Other","mixed":true}'
  - '{"reason":"遅延"}'
  - '{"reason":"later","level":8,"grade":"broken","mixed":"manual"}'
x-refuses:
  - ['{"reason":1}', '/reason', 'type']
  - ['{"level":"0"}', '/level', 'type']
  - ['{"side":"hold"}', '/side', 'enum']
  - ['{"mixed":[]}', '/mixed', 'type']
  - ['{"kind":"sale"}', '/kind', 'const']
