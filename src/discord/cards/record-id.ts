import { z } from 'zod';

/** Records are looked up in plain objects, so a name such as `constructor` must not pass for an id. */
export const recordId = z
  .string()
  .regex(/^[a-z][\w-]{0,40}$/)
  .refine((value) => !(value in Object.prototype));
