# A payload need not be an object.
type: [string, "null"]
enum: [ping, null]
x-keeps:
  - '"ping"'
  - '"pong"'
  - 'null'
x-refuses:
  - ['1', '', 'type']
