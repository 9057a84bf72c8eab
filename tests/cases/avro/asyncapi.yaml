asyncapi: 3.0.0
info: {title: Stock, version: '1'}
channels:
  stock:
    address: stock
    messages:
      counted:
        name: stock.counted
        contentType: avro/binary
        payload:
          schemaFormat: application/vnd.apache.avro+yaml;version=1.9.0
          schema:
            type: record
            name: Counted
            fields:
              - {name: shelf, type: {$ref: '#/components/schemas/Shelf'}}
              - {name: spare, type: [null, Shelf]}
              - {name: worth, type: shop.shared.Money}
              - {name: day, type: {type: int, logicalType: date}}
        examples:
          - payload: {shelf: {row: 1}, spare: null, worth: {amountMinor: 5, currency: EUR}, day: 21945}
      named:
        name: stock.named
        payload: {schemaFormat: 'application/vnd.apache.avro;version=1.9.0', schema: [null, string, long]}
components:
  schemas:
    Shelf: {type: record, name: Shelf, fields: [{name: row, type: int}]}
