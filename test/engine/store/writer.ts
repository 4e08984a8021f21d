// A process to kill or to starve. It commits each batch that it is sent, and answers `stored` or the error.
import { getEachMessage, sendMessage } from 'execa';
import { openStore } from '../../../src/engine/store/store.ts';
import { describeError } from '../../../src/language/wording.ts';
import { batch } from './batches.ts';

const store = await openStore(process.argv[2] ?? '');
for await (const numbers of getEachMessage()) {
  for (const number of numbers as number[]) {
    const answer = await store.commit(batch(number)).then(
      () => 'stored',
      (error: Error) => describeError(error, 'en'),
    );
    await sendMessage(answer);
  }
}
