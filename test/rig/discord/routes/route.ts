import type { Upload } from '../records.ts';
import type { State } from '../state.ts';

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface Call<Body = unknown, Param extends string = never> {
  state: State;
  params: Record<Param, string>;
  query: URLSearchParams;
  body: Body;
  uploads: Upload[];
}

export interface Route {
  method: string;
  /** Spelled as in Discord's OpenAPI file, where it is the key to the body's schema. */
  template: string;
  pattern: RegExp;
  /** Returns the JSON to answer with, or nothing for a 204. */
  handle(call: Call): unknown;
}

/** A handler states the type of its body; the checks in `limits/` are what make that true. */
export function route<Template extends string, Body>(
  method: string,
  template: Template,
  handle: (call: Call<Body, ParamsOf<Template>>) => unknown,
): Route {
  const pattern = new RegExp(`^${template.replaceAll(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
  return { method, template, pattern, handle: handle as Route['handle'] };
}
