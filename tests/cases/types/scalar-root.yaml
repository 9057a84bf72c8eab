# A payload need not be an object, and a deprecated one causes no warning in generated code.
deprecated: true
type: [string, "null"]
enum: [ping, null]
x-keeps:
  - '"ping"'
  - '"pong"'
  - 'null'
x-refuses:
  - ['1', '', 'type']
