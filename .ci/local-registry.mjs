// Adds packages to a Cargo local registry: local-registry.mjs REGISTRY < the output of `cargo metadata`.
// A package is added if its .crate file is in the registry's folder already.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const registry = process.argv[2];

/** @param {string} name @returns {string} */
function indexPath(name) {
  const prefix = ["1", "2", `3/${name[0]}`][name.length - 1] ?? `${name.slice(0, 2)}/${name.slice(2, 4)}`;
  return join(registry, "index", prefix, name);
}

for (const { name, version, dependencies, features, links } of JSON.parse(readFileSync(0, "utf8")).packages) {
  const [file, index] = [join(registry, `${name}-${version}.crate`), indexPath(name.toLowerCase())];
  if (!existsSync(file) || (existsSync(index) && readFileSync(index, "utf8").includes(`"vers":"${version}"`))) {
    continue;
  }
  const deps = dependencies.map(({ name, rename, req, features, optional, uses_default_features, target, kind }) => ({
    name: rename ?? name,
    package: name,
    default_features: uses_default_features,
    ...{ req, features, optional, target, kind },
  }));
  const cksum = createHash("sha256").update(readFileSync(file)).digest("hex");
  mkdirSync(dirname(index), { recursive: true });
  appendFileSync(index, `${JSON.stringify({ name, vers: version, deps, features, links, cksum })}\n`);
}
