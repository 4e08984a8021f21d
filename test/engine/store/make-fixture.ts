// Writes the fixture of the current format: `node test/engine/store/make-fixture.ts`.
// Once a format has been released its fixture is never written again, since owners hold files like it.
import { rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type Change, SCHEMAS, TABLES } from '../../../src/core/state.ts';
import { FORMAT } from '../../../src/engine/store/migrate.ts';
import { openStore } from '../../../src/engine/store/store.ts';
import { samplesOf } from './samples.ts';

const path = fileURLToPath(new URL(`fixtures/format-${FORMAT}.sqlite`, import.meta.url));
const changes = TABLES.flatMap((table) =>
  samplesOf(SCHEMAS[table]).map((row, index) => ({ table, id: index === 0 ? 'main' : `${index}`, row }) as Change),
);

await rm(path, { force: true });
const store = await openStore(path);
await store.commit(changes);
await store.close();
console.log(`Wrote ${changes.length} records to ${path}`);
