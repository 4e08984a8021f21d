/** After a `warn` the bot works, with less. A text that is not a `success` names its fix. */
export interface Finding {
  level: 'success' | 'warn' | 'error';
  text: string;
}

export function passed(text: string): Finding {
  return { level: 'success', text };
}

export function warned(text: string): Finding {
  return { level: 'warn', text };
}

export function failed(text: string): Finding {
  return { level: 'error', text };
}

export function isFailure({ level }: Finding): boolean {
  return level === 'error';
}
