// The sample project, and the files that its scripted members write.

export const CHECK = 'node --test';

export const SHOP = {
  'package.json': '{ "name": "shop", "type": "module" }\n',
  'src/cart.js': `export function total(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}
`,
  'test/cart.test.js': testOf('total', 'cart', 'adds up the prices', 'total([{ price: 5, quantity: 1 }]), 5'),
};

export const FIXED_CART = SHOP['src/cart.js'].replace('item.price', 'item.price * item.quantity');

export const QUANTITY_TEST = testOf('total', 'cart', 'counts every unit', 'total([{ price: 5, quantity: 3 }]), 15');

export const SHIPPING = `const FREE_FROM = 50;
const FLAT_RATE = 4.9;

export const shipping = (total) => (total >= FREE_FROM ? 0 : FLAT_RATE);
`;

export const SHIPPING_TEST = testOf('shipping', 'shipping', 'is free from $50', 'shipping(50), 0');

/** It passes its own test, which misses the boundary. */
export const FIRST_SHIPPING = SHIPPING.replace('>=', '>');
export const FIRST_SHIPPING_TEST = SHIPPING_TEST.replace('shipping(50)', 'shipping(80)');

export const README = `# shop

Prices a shopping cart. It needs Node 20 and nothing else.

Run the tests with \`${CHECK}\`.
`;

function testOf(subject: string, module: string, name: string, actualAndExpected: string) {
  return `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ${subject} } from '../src/${module}.js';

test('${name}', () => assert.equal(${actualAndExpected}));
`;
}
