import { z } from 'zod';

/** Values that between them take every branch of a schema: each kind, each enum member, each field set and unset. */
export function samplesOf(schema: z.core.$ZodType): unknown[] {
  if (schema instanceof z.ZodString) return ['text 文字'];
  if (schema instanceof z.ZodNumber) return [1, 2.5];
  if (schema instanceof z.ZodBoolean) return [true, false];
  if (schema instanceof z.ZodLiteral) return [...schema.values];
  if (schema instanceof z.ZodEnum) return schema.options;
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(samplesOf);
  if (schema instanceof z.ZodOptional) return [...samplesOf(schema.unwrap()), undefined];
  if (schema instanceof z.ZodArray) return [...samplesOf(schema.element).map((item) => [item]), []];
  if (schema instanceof z.ZodRecord) {
    // A record that is keyed by an enum has to have every key.
    const keys = schema.keyType instanceof z.ZodEnum ? schema.keyType.options : ['key'];
    return samplesOf(schema.valueType).map((value) => Object.fromEntries(keys.map((key) => [key, value])));
  }
  if (!(schema instanceof z.ZodObject)) throw new Error(`Teach samplesOf about ${schema._zod.def.type} schemas`);

  const fields = Object.entries(schema.shape).map(([name, field]) => ({ name, values: samplesOf(field) }));
  return Array.from({ length: Math.max(...fields.map(({ values }) => values.length)) }, (_, index) =>
    Object.fromEntries(fields.map(({ name, values }) => [name, values[index % values.length]])),
  );
}
