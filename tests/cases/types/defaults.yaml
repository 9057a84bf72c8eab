# A default fills a missing required field, and is only offered for an optional one.
type: object
required: [id, retries, window, schema]
properties:
  id: { type: string }
  retries: { type: integer, default: 3 }
  window: { type: object, required: [hours], properties: { hours: { type: integer }, zone: { type: string } }, default: { hours: 4 } }
  schema: { const: parcel }
  speed: { enum: [slow, fast], default: fast }
  label: { type: string, default: none }
  from: { type: string, format: date-time, default: "2028-02-29T08:00:00+01:00" }
  until: { type: string, format: date, default: "2030-12-31" }
  owner: { type: string, format: uuid, default: 00000000-0000-4000-8000-00000000002a }
  limit: { type: [number, "null"], default: -2 }
  stops: { type: array, items: { type: string }, default: [hub] }
  extra: { default: { a: [1, null] } }
  fee: { $ref: parts/price.yaml, default: { amountMinor: 50, currency: EUR } }
  broken: { type: string, format: date, default: "2030-02-30" }
x-keeps:
  - '{"id":"a","retries":3,"window":{"hours":1},"schema":"parcel","speed":"fast"}'
x-rewrites:
  - ['{"id":"a","schema":"parcel"}', '{"id":"a","retries":3,"window":{"hours":4},"schema":"parcel"}']
x-refuses:
  - ['{"id":"a"}', '/schema', 'required']
