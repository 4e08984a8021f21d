import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Channel, type Frame } from '../../src/workers/channel.ts';

function side() {
  const wire: Frame<number>[] = [];
  const channel = new Channel<number>({ now: () => 1000 }, async (frame) => void wire.push(frame));
  return { channel, wire, sent: [] as number[], got: [] as number[] };
}

const step = fc.record({
  from: fc.constantFrom(0, 1),
  act: fc.constantFrom('send', 'flush', 'deliver', 'repeat', 'lose'),
  which: fc.nat(),
});

test('each message arrives once and in order, though frames are lost, repeated and overtaken', () => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 200, size: 'max' }), (steps) => {
      const sides = [side(), side()] as const;
      const deliver = (from: number, frames: Frame<number>[]) => {
        const to = sides[1 - from];
        for (const frame of frames) to.got.push(...to.channel.receive(frame));
      };
      for (const { from, act, which } of steps) {
        const { channel, wire, sent } = sides[from];
        const at = which % (wire.length || 1);
        if (act === 'send') channel.send(sent.push(sent.length) - 1);
        else if (act === 'flush') void channel.flush();
        else if (act === 'lose') wire.splice(at, 1);
        else deliver(from, act === 'repeat' ? wire.slice(at, at + 1) : wire.splice(at, 1));
      }
      for (const from of [0, 1, 0, 1, 0]) {
        void sides[from].channel.flush();
        deliver(from, sides[from].wire.splice(-1));
      }
      expect(sides.map(({ got }) => got)).toEqual([sides[1].sent, sides[0].sent]);
    }),
  );
});

test('a message that is merely slow is not sent again', () => {
  const [near, far] = [side(), side()];
  near.channel.send(1);
  void near.channel.flush();
  void far.channel.flush();
  near.channel.receive(far.wire[0]);
  void near.channel.flush();
  expect(near.wire.map(({ messages }) => messages)).toEqual([[1], []]);
});
