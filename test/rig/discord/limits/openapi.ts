import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { demand } from './rules.ts';

const specFile = process.env.DISCORD_OPENAPI;
let ajv: Ajv2020 | undefined;

/** Checks a body against Discord's own OpenAPI file, if `DISCORD_OPENAPI` names one. */
export function checkAgainstSpec(method: string, template: string, body: unknown) {
  if (!specFile || body === undefined) return;
  ajv ??= load(specFile);
  const path = encodeURIComponent(template.replaceAll('/', '~1'));
  const validate = ajv.getSchema(
    `discord#/paths/${path}/${method.toLowerCase()}/requestBody/content/application~1json/schema`,
  );
  if (validate) demand(validate(asSpecified(body)), `OpenAPI: ${ajv.errorsText(validate.errors?.slice(0, 8))}`);
}

/** Each schema is compiled on first use, unoptimised: that time counts against the bot's three seconds. */
function load(file: string) {
  const options = { strict: false, validateFormats: false, validateSchema: false, inlineRefs: false };
  return new Ajv2020({ ...options, code: { optimize: false } }).addSchema(
    JSON.parse(readFileSync(file, 'utf8')),
    'discord',
  );
}

/** The file wants an integer where the documentation, and every client, sends a string. */
function asSpecified(body: unknown) {
  return JSON.parse(JSON.stringify(body), (key, value) =>
    key === 'default_member_permissions' && value !== null ? Number(value) : value,
  );
}
