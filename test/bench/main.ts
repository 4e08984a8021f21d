// npm run bench -- [row…] [--runs N], or npm run bench -- soak [--tasks N]
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { sandboxWorks } from '../rig/sandbox.ts';
import type { Row } from './figure.ts';
import { acknowledge, commands } from './rows/commands.ts';
import { flood } from './rows/flood.ts';
import { history } from './rows/history.ts';
import { assign, fileWrite, message, parallel, shell, tap } from './rows/latency.ts';
import { memory, start } from './rows/process.ts';
import { bytes, notifications, prefix } from './rows/tokens.ts';
import { worker, workers, workersLimit } from './rows/workers.ts';
import { workspace } from './rows/workspace.ts';
import { soak } from './soak.ts';
import { FIGURE_COLUMNS, figureRow, tableRow } from './table.ts';

const ROWS: Record<string, Row> = {
  ...{ bytes, prefix, notifications, acknowledge, assign, message, tap, shell, write: fileWrite, parallel },
  ...{ start, memory, flood, history, workspace, commands, worker, workers, 'workers-limit': workersLimit },
};

const { positionals: names, values } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, tasks: { type: 'string', default: '1000' } },
});

if (process.platform !== 'linux' || !sandboxWorks) refuse('The benchmark needs Linux, with a working sandbox.');
const rows = names.includes('soak') ? undefined : (names.length > 0 ? names : Object.keys(ROWS)).map(rowNamed);
const [runs, tasks] = [count('runs'), count('tasks')];

const memoryGiB = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus().length} × ${cpus()[0]?.model}, ${memoryGiB} GiB, Node ${process.version}, load ${loadavg()[0]}\n`,
);
if (rows) {
  console.log(tableRow(FIGURE_COLUMNS, { isHeader: true }));
  for (const row of rows) for (const figure of await row(runs)) console.log(figureRow(figure));
} else await soak(tasks);

function rowNamed(name: string) {
  return ROWS[name] ?? refuse(`There is no row "${name}". Choose from ${Object.keys(ROWS).join(', ')}, or soak.`);
}

function count(option: keyof typeof values) {
  return /^[1-9]\d*$/.test(values[option]) ? Number(values[option]) : refuse(`--${option} takes a number from 1 up.`);
}

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}
