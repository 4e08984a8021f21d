import type { workers as english } from '../en/workers.ts';

export const workers: typeof english = {};
