x-event: { type: com.example.batch.v7 }
type: array
items: { type: integer, format: uint64, minimum: 0 }
