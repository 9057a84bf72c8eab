# `$dynamicRef` is bound by the outermost schema that has the anchor.
$schema: https://json-schema.org/draft/2020-12/schema
$id: https://cases.example/dynamic
$ref: page
$defs:
  entry: { $dynamicAnchor: entry, type: integer }
  page:
    $id: page
    type: object
    properties: { entries: { type: array, items: { $dynamicRef: "#entry" } } }
    $defs: { entry: { $dynamicAnchor: entry } }
x-keeps:
  - '{"entries":[1,2]}'
x-refuses:
  - ['{"entries":["1"]}', '/entries/0', 'type']
