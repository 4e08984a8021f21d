import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.ts';
import { inOrder, planProblems } from '../../src/core/plans/graph.ts';
import type { PlannedTask } from '../../src/core/plans/record.ts';
import { TestTeam } from './test-team.ts';

const { team } = await TestTeam.open();

function step(key: string, ...after: string[]): PlannedTask {
  return { key, title: key, brief: `Do ${key}`, after };
}

function steps(count: number): PlannedTask[] {
  return Array.from({ length: count }, (_, index) => step(`${index}`));
}

test('predecessors come first, and otherwise the order is kept', () => {
  const diamond = [step('ship', 'api', 'ui'), step('ui', 'design'), step('api', 'design'), step('design')];
  expect(planProblems(diamond, team)).toEqual([]);
  expect(inOrder(diamond).map(({ key }) => key)).toEqual(['design', 'ui', 'api', 'ship']);
});

test('a plan of the largest size, with a member named in any case, is sound', () => {
  expect(planProblems([...steps(LIMITS.planTasks - 1), { ...step('a'), member: 'ADA' }], team)).toEqual([]);
});

test.for<[string, PlannedTask[], string]>([
  ['no tasks', [], 'this one has 0'],
  ['too many tasks', steps(LIMITS.planTasks + 1), `1 to ${LIMITS.planTasks} tasks`],
  ['a repeated key', [step('a'), step('a')], '"a" is used twice'],
  ['a blank brief', [{ ...step('a'), brief: ' ' }], 'needs a title and a brief'],
  ['an overlong brief', [{ ...step('a'), brief: 'x'.repeat(LIMITS.textLength + 1) }], 'is over'],
  ['an unknown member', [{ ...step('a'), member: 'zed' }], 'The members are ada, ben, cleo'],
  ['an unknown predecessor', [step('a', 'b')], '"b", which is not in the plan'],
  ['a task that follows itself', [step('a', 'a')], 'cycle: "a"'],
  ['a cycle', [step('a', 'b'), step('b', 'a'), step('c', 'b'), step('d')], 'cycle: "a", "b", "c" can never start'],
])('a plan with %s goes back to the lead', ([, tasks, problem]) => {
  expect(planProblems(tasks, team)).toEqual([expect.stringContaining(problem)]);
});
