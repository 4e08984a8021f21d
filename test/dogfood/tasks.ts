import { bash, report, type Step, write } from '../rig/model/steps.ts';

interface Assignment {
  member: string;
  task: string;
  after?: string;
  /** The file that the task adds. */
  file: string;
  steps: Step[];
}

function addsFile(file: string, content: string, ...fixes: Step[]): Pick<Assignment, 'file' | 'steps'> {
  return { file, steps: [write(file, content), report('done', `Added ${file}.`), ...fixes] };
}

const TEST_FILE = 'test/core/days.test.ts';
const WRONG_TEST = `import { expect, test } from 'vitest';
import { DAY } from '../../src/core/days.ts';

test('a day is counted in milliseconds', () => {
  expect(DAY).toBe(86_400);
});
`;

/** The second needs the first, and fails the check once. The third runs beside them, so its merge is a real one. */
export const ASSIGNMENTS: Assignment[] = [
  {
    member: 'ann',
    task: 'Name the length of a day',
    ...addsFile('src/core/days.ts', "import { HOUR } from './limits.ts';\n\nexport const DAY = 24 * HOUR;\n"),
  },
  {
    member: 'bob',
    task: 'Test the length of a day',
    after: '1',
    ...addsFile(
      TEST_FILE,
      WRONG_TEST,
      write(TEST_FILE, WRONG_TEST.replace('86_400', '86_400_000')),
      bash(`npx vitest run ${TEST_FILE}`),
      report('done', 'The test now expects milliseconds.'),
    ),
  },
  {
    member: 'cat',
    task: 'Document the length of a day',
    ...addsFile('docs/days.md', '# Days\n\nA day has 24 hours.\n'),
  },
];
