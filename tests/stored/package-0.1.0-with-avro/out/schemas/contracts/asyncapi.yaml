asyncapi: 3.0.0
info: {title: a, version: 1.0.0}
channels:
  a:
    address: a
    messages:
      good: {payload: {properties: {x: {type: string}}}}
      bad: {payload: {schemaFormat: 'application/vnd.apache.avro;version=1.9.0', schema: {type: record, name: B, fields: [{name: x, type: nope}]}}}
