// Writes `description.json`: the operations that the stand-in serves, out of GitHub's published description of its REST API.
// The whole is hundreds of megabytes to install, so only this part is kept. It is from github/rest-api-description (MIT).
// Run `node test/rig/github/trim-description.ts api.github.com.json` after adding a route.
import { readFileSync, writeFileSync } from 'node:fs';
import { ROUTES } from './routes.ts';

const { info, paths, components } = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const kept = { info: { title: info.title, version: info.version, license: info.license }, paths: {}, components: {} };

/** Copies a part without its prose and examples, and keeps whatever it refers to. */
function trim(node, isFields = false) {
  if (Array.isArray(node)) return node.map((item) => trim(item));
  if (typeof node !== 'object' || node === null) return node;
  if (typeof node.$ref === 'string') keep(node.$ref);
  const isProse = (key: string) => !isFields && /^(description|summary|examples?|externalDocs|x-.*)$/.test(key);
  const entries = Object.entries(node).filter(([key]) => !isProse(key));
  return Object.fromEntries(entries.map(([key, value]) => [key, trim(value, !isFields && key === 'properties')]));
}

function keep(reference: string) {
  const [, , section, name] = reference.split('/');
  kept.components[section] ??= {};
  if (name in kept.components[section]) return;
  // First, since a schema may refer to itself.
  kept.components[section][name] = {};
  kept.components[section][name] = trim(components[section][name]);
}

keep('#/components/schemas/basic-error');
for (const [path, methods] of Object.entries(paths)) {
  const served = Object.entries(methods).filter(([, { operationId }]) => operationId in ROUTES);
  if (served.length > 0) kept.paths[path] = trim(Object.fromEntries(served));
}
writeFileSync(new URL('description.json', import.meta.url), `${JSON.stringify(kept)}\n`);
