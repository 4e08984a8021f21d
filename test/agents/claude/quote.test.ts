import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from '../../../src/agents/claude/prompt-text.ts';

test('no text can close the tag that marks it as data', () => {
  const text = fc.array(fc.oneof(fc.constantFrom('<', '/', '>', ' ', '\n', 'data', 'DATA', '</data>'), fc.string()));
  fc.assert(
    fc.property(text, (parts) => {
      expect(quote('data', parts.join('')).match(/<\s*\/?\s*data/gi)).toEqual(['<data', '</data']);
    }),
    { seed: 1, numRuns: 500 },
  );
});
