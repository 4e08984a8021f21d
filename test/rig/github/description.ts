// GitHub's published description of its REST API, as `trim-description.ts` keeps it.
import { readFileSync } from 'node:fs';
import { Ajv, type ValidateFunction } from 'ajv';

// biome-ignore lint/suspicious/noExplicitAny: the description is JSON of many shapes.
type Json = any;

const FORMATS: Record<string, string> = {
  'date-time': '2020-01-01T00:00:00Z',
  uri: 'https://example.invalid/',
  email: 'someone@example.invalid',
};
const BLANKS: Record<string, unknown> = { string: '', integer: 0, number: 0, boolean: false, array: [] };

/** One operation's side of the description. Each check gives the ways in which a value departs from it. */
export class Operation {
  readonly method: string;
  readonly pattern: URLPattern;
  readonly #definition: Json;
  readonly #description: Description;

  constructor(description: Description, method: string, template: string, definition: Json) {
    this.method = method.toUpperCase();
    this.pattern = new URLPattern({ pathname: template.replace(/\{(\w+)\}/g, ':$1') });
    this.#definition = definition;
    this.#description = description;
  }

  checkRequest(params: Record<string, string | undefined>, query: URLSearchParams, body: Json) {
    const { resolve, check } = this.#description;
    const parameters: Json[] = (this.#definition.parameters ?? []).map(resolve);
    const problems = [...Object.entries(params), ...query].flatMap(([name, text]) => {
      const schema = parameters.find((parameter) => parameter.name === name)?.schema;
      if (!schema) return [`unknown parameter ${name}`];
      return check(schema, resolve(schema).type === 'integer' ? Number(text) : text, name);
    });
    const schema = this.#definition.requestBody?.content['application/json'].schema;
    if (!schema) return body === undefined ? problems : [...problems, 'takes no body'];
    const unknown = Object.keys(body ?? {}).filter((name) => !(name in schema.properties));
    return [...problems, ...unknown.map((name) => `unknown field ${name}`), ...check(schema, body ?? null, 'body')];
  }

  /** Adds the required fields that the stand-in has no opinion on. A field that GitHub does not have is an error. */
  complete(status: number, body: unknown) {
    return this.#description.complete(this.#schemaOf(status), body);
  }

  checkResponse(status: number, body: unknown) {
    // Any operation can be refused or rate-limited, though few of them list it.
    if (status < 400 && !(status in this.#definition.responses)) return [`never answers ${status}`];
    const schema = this.#schemaOf(status) ?? (status >= 400 && this.#description.basicError);
    return schema ? this.#description.check(schema, body, 'response') : [];
  }

  #schemaOf(status: number) {
    const response = this.#definition.responses[status];
    return response && this.#description.resolve(response).content?.['application/json']?.schema;
  }
}

/** Schemas are compiled when they are first needed, so a test pays only for the operations that it calls. */
export class Description {
  readonly basicError = { $ref: '#/components/schemas/basic-error' };
  readonly #document: Json;
  readonly #validators = new Map<Json, ValidateFunction>();
  readonly #added = new Set<string>();
  readonly #ajv = new Ajv({
    strict: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    logger: false,
    code: { optimize: false },
    formats: { 'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/, uri: URL.canParse },
  });

  constructor() {
    this.#document = JSON.parse(readFileSync(new URL('description.json', import.meta.url), 'utf8'));
  }

  operation(id: string) {
    for (const [template, methods] of Object.entries<Json>(this.#document.paths)) {
      for (const [method, definition] of Object.entries<Json>(methods)) {
        if (definition.operationId === id) return new Operation(this, method, template, definition);
      }
    }
    throw new Error(`GitHub has no operation ${id}`);
  }

  readonly resolve = (node: Json): Json => {
    const [, , section = '', name = ''] = node.$ref?.split('/') ?? [];
    return node.$ref ? this.resolve(this.#document.components[section][name]) : node;
  };

  readonly check = (schema: Json, value: unknown, name: string) => {
    const validate = this.#validators.getOrInsertComputed(schema, () => this.#ajv.compile(this.#toJsonSchema(schema)));
    return validate(value) ? [] : [this.#ajv.errorsText(validate.errors, { dataVar: name })];
  };

  complete(node: Json, given: Json): unknown {
    const schema = this.resolve(node);
    if (given === null || (given === undefined && schema.nullable)) return null;
    const [first] = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
    if (first && !schema.properties) return this.complete(first, given);
    if (Array.isArray(given)) return given.map((item) => this.complete(schema.items, item));
    if (schema.type !== 'object') return given ?? schema.enum?.[0] ?? FORMATS[schema.format] ?? BLANKS[schema.type];

    const names = new Set<string>(schema.required);
    for (const [name, value] of Object.entries(given ?? {})) if (value !== undefined) names.add(name);
    const fields = [...names].map((name) => {
      if (!schema.properties?.[name]) throw new Error(`${schema.title} has no field ${name}`);
      return [name, this.complete(schema.properties[name], given?.[name])];
    });
    return Object.fromEntries(fields);
  }

  /** OpenAPI 3.0 has its own `nullable`, and ajv would take the `id` in an example for a keyword. */
  #toJsonSchema(node: Json): Json {
    if (Array.isArray(node)) return node.map((item) => this.#toJsonSchema(item));
    if (typeof node !== 'object' || node === null) return node;
    if (node.$ref) {
      const name = node.$ref.split('/').at(-1);
      if (!this.#added.has(name)) {
        this.#added.add(name);
        this.#ajv.addSchema(this.#toJsonSchema(this.resolve(node)), name);
      }
      return { $ref: name };
    }
    const { nullable, example: _example, discriminator: _discriminator, ...rest } = node;
    const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, this.#toJsonSchema(value)]));
    return nullable ? { if: { type: 'null' }, else: schema } : schema;
  }
}
