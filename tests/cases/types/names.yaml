# Any key makes a field of its own, and any definition a type, without shadowing what the code needs.
type: object
required: [itemId, item_id, ItemId, type, "@type", self, _, "", größe, 2fa, extraFields, line1, line_2, URL, input]
properties:
  itemId: { type: integer }
  item_id: { type: string }
  ItemId: { type: boolean }
  type: { type: string }
  "@type": { type: integer }
  option: { $ref: "#/$defs/Option" }
  me: { $ref: "#/$defs/Self" }
  pattern: { $ref: "#/$defs/Matches" }
  matches: { enum: [a, b] }
  matchesInit: { type: object, properties: { gen: { type: string } } }
$defs:
  Option: { type: object, properties: { some: { type: string } } }
  Self: { enum: [Self, crate] }
  Matches: { type: object, required: [field], properties: { field: { type: string, pattern: ^a } } }
x-keeps:
  - '{"itemId":1,"item_id":"a","ItemId":true,"type":"t","@type":2,"self":1,"_":2,"":3,"größe":4,"2fa":5,"extraFields":6,"line1":7,"line_2":8,"URL":9,"input":0,"option":{"some":"x"},"me":"Self","pattern":{"field":"a"}}'
x-refuses:
  - ['{"itemId":"a"}', '/itemId', 'type']
