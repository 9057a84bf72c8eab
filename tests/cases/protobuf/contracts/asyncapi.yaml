asyncapi: 3.0.0
info: {title: Shop, version: 1.0.0}
defaultContentType: application/json
channels:
  orders:
    address: orders
    messages:
      placed:
        contentType: application/x-protobuf
        x-event: {partitionKey: /orderId}
        payload:
          schemaFormat: application/vnd.google.protobuf;version=3
          schema: {$ref: orders.order-placed.v2.proto}
  archive:
    address: archive
    messages:
      archived:
        name: orders.order-archived
        payload:
          schemaFormat: application/vnd.google.protobuf;version=3
          schema: {$ref: "orders.order-placed.v2.proto#OrderPlaced"}
  legacy:
    address: legacy
    messages:
      legacy:
        x-event: {partitionKey: /type/match}
        payload:
          schemaFormat: application/vnd.google.protobuf;version=2
          schema: {$ref: odd/legacy.v1.proto}
  sensors:
    address: sensors
    messages:
      reading:
        name: sensors.reading
        payload: {$ref: "#/components/schemas/reading"}
components:
  schemas:
    reading:
      schemaFormat: application/vnd.google.protobuf;version=3
      schema: |
        message Point {
          sint32 x = 1;
        }
        message Reading {
          Point at = 1;
          double value = 2;
        }
