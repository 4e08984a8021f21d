import { expect, test } from 'vitest';
import { addressesOf } from '../../src/sandbox/addresses.ts';

test('many connections to one host cost one look-up', async () => {
  const [first, second] = await Promise.all([addressesOf('localhost'), addressesOf('localhost')]);
  expect(first).toContainEqual({ address: '127.0.0.1', family: 4 });
  expect(second).toBe(first);
  expect(await addressesOf('localhost')).toBe(first);
});
