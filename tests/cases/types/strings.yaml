# Lengths count characters, patterns are ECMA-262, and three formats are parsed.
type: object
properties:
  short: { type: string, minLength: 2, maxLength: 3 }
  digits: { type: string, pattern: '^\d+$' }
  word: { type: string, pattern: '^\p{L}+\s\S$' }
  inside: { type: string, pattern: 'a.c' }
  password: { type: string, pattern: '^(?=.*[0-9])[a-z0-9]+$' }
  lenient: { type: string, pattern: '^[\w-.]+\<{x}\b' }
  id: { type: string, format: uuid }
  loudId: { type: string, format: uuid, pattern: '^[0-9A-F-]+$' }
  at: { type: string, format: date-time }
  on: { type: string, format: date }
  amount: { type: string, format: decimal }
x-keeps:
  - '{"lenient":"a-b.c<{x}y"}'
  - '{"short":"😀😀😀","digits":"042","word":"größe\u00a0é","inside":"xxaécxx","password":"abc1","amount":"1.500"}'
  - '{"loudId":"ABCDEF01-2345-4678-9ABC-DEF012345678","at":"2030-03-01T09:15:00.1234500+05:45","on":"2028-02-29"}'
  - '{"at":"9999-12-31T23:59:59.9999999+00:00"}'
  - '{"at":"2016-12-31T23:59:60Z"}'
x-refuses:
  - ['{"lenient":"a<{x}é"}', /lenient, pattern]
  - ['{"short":"😀"}', '/short', 'minLength']
  - ['{"short":"abcd"}', '/short', 'maxLength']
  - ['{"digits":"٤٢"}', '/digits', 'pattern']
  - ['{"digits":"42\n"}', '/digits', 'pattern']
  - ['{"inside":"a\rc"}', '/inside', 'pattern']
  - ['{"password":"abc"}', '/password', 'pattern']
  - ['{"id":"abcdef01234546789abcdef012345678"}', '/id', 'format']
  - ['{"loudId":"ABC"}', '/loudId', 'format']
  - ['{"at":"2030-03-01T09:15:00"}', '/at', 'format']
  - ['{"at":"2030-03-01 09:15:00Z"}', '/at', 'format']
  - ['{"at":"2030-03-01T09:15:60Z"}', '/at', 'format']
  - ['{"on":"2030-02-29"}', '/on', 'format']
