import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCustomId, type Tap, writeCustomId } from '../../src/discord/cards/custom-id.ts';
import { safeFileName } from '../../src/discord/inbound/uploads.ts';

test.each<[Tap]>([[['decide', 'dk3x', 'always']], [['option', 'dk3x', 4]], [['cancel', 'tk3x-12']]])(
  'the custom id of %j is read back, from a button or from a form',
  (tap) => {
    expect(readCustomId(writeCustomId(tap))).toEqual(tap);
    expect(readCustomId(writeCustomId(tap, '1234567890'))).toEqual(tap);
  },
);

test.each(['', 'merge', 'merge:', 'merge:o1:extra', 'decide:d1:explode', 'option:d1:-1', 'diff:constructor', 'x:y'])(
  'the custom id "%s" is malformed',
  (customId) => expect(readCustomId(customId)).toBeUndefined(),
);

test("an upload's name stays one visible file inside its folder", () => {
  expect(safeFileName('屏幕 截图.png')).toBe('屏幕_截图.png');
  const names = fc.oneof(fc.string({ unit: 'binary', maxLength: 300 }), fc.constantFrom('..', '../../.env', '-rf'));
  const property = fc.property(names, (name) => {
    expect(safeFileName(name)).toMatch(/^[^./\\\0-][^/\\\0]*$/);
    expect(Buffer.byteLength(safeFileName(name))).toBeLessThanOrEqual(255);
  });
  fc.assert(property, { seed: 7 });
});
