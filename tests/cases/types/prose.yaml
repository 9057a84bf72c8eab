# No description or value breaks out of its comment or literal. The crate's doctests and docs prove it.
type: object
description: "Run:\n\n    panic!()\n\n```\npanic!()\n```\n\n~~~\npanic!()\n~~~\n> ```\n> panic!()\n\n-     panic!()"
properties:
  'a\b': { type: integer }
  a: { type: string, description: "*/ [Missing] Vec<T> https://docs.example/a_(b) \r \u202e \"# `odd", default: "\"##\\ \u202e" }
  "b\"]\n*/": { enum: ["\"; panic!(); \"", "\u202e", "{}"], description: "[x]: y\n[^1]" }
x-rewrites:
  - ['{"a\b":"x","a\\b":1,"\u0061":"y"}', '{"a\\b":1,"a":"y"}']
x-keeps:
  - '{"b\"]\n*/":"{}"}'
x-refuses:
  - ['{"a":1}', '/a', 'type']
