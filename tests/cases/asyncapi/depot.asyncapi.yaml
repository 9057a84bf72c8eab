asyncapi: 3.0.0
components:
  messages:
    loaded: {name: depot.loaded, payload: {$ref: load.json}}
    unloaded: {name: depot.unloaded, payload: {$ref: load.json}}
