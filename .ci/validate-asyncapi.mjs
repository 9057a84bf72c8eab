// Validates the JSON documents named on the command line with the official AsyncAPI parser,
// which must be installed in the working folder.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { Parser } = createRequire(`${process.cwd()}/`)("@asyncapi/parser");

for (const file of process.argv.slice(2)) {
  const text = readFileSync(file, "utf8");
  // The parser would fetch such a reference.
  const errors = /"\$ref": "[^#]/.test(text)
    ? [{ path: [], message: "it refers to another document" }]
    : (await new Parser().validate(text)).filter(({ severity }) => severity === 0);
  for (const { path, message } of errors) {
    console.error(`${file}: /${path.join("/")}: ${message}`);
    process.exitCode = 1;
  }
}
