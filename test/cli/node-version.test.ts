import { expect } from 'vitest';
import { test } from '../rig/setup.ts';

const AS_NODE_24 = "--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'24.1.0'})";

test.for([
  ['en_US.UTF-8', 'teamlead needs Node.js 26 or later, and this is 24.1.0.'],
  ['zh_CN.UTF-8', 'teamlead 需要 Node.js 26 或更高版本，当前是 24.1.0。'],
])('an older Node gets one sentence in %s', async ([LANG, sentence], { setUp }) => {
  const { cli } = await setUp({ start: false });
  expect(await cli(['start'], { env: { LANG, NODE_OPTIONS: AS_NODE_24 } })).toMatchObject({
    exitCode: 2,
    all: sentence,
  });
});
