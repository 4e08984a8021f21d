import { LIMITS } from '../limits.ts';
import { named } from '../parse-input.ts';
import type { Team } from '../teams/record.ts';
import type { PlannedTask } from './record.ts';

/** What the lead has to put right before the user sees its plan. */
export function planProblems(tasks: PlannedTask[], team: Team): string[] {
  if (tasks.length === 0 || tasks.length > LIMITS.planTasks) {
    return [`A plan has 1 to ${LIMITS.planTasks} tasks; this one has ${tasks.length}.`];
  }
  const keys = tasks.map(({ key }) => key);
  const roster = team.members.map(({ name }) => name).join(', ');
  const problems = tasks.flatMap(({ key, title, brief, member, after = [] }, index) =>
    [
      keys.indexOf(key) !== index && `The key "${key}" is used twice.`,
      !(title.trim() && brief.trim()) && `"${key}" needs a title and a brief.`,
      brief.length > LIMITS.textLength && `The brief of "${key}" is over ${LIMITS.textLength} characters.`,
      member &&
        !named(team.members, member) &&
        `"${key}" names the unknown member "${member}". The members are ${roster}.`,
      member &&
        named(team.members, member)?.name === team.reviewer &&
        team.reviewer &&
        `"${key}" names the reviewer, who reviews every task unasked. Leave \`member\` out.`,
      ...after.map((other) => !keys.includes(other) && `"${key}" comes after "${other}", which is not in the plan.`),
    ].filter((problem): problem is string => !!problem),
  );
  if (problems.length > 0) return problems;

  const ordered = inOrder(tasks);
  const stuck = tasks.filter((task) => !ordered.includes(task)).map(({ key }) => `"${key}"`);
  return stuck.length > 0 ? [`There is a cycle: ${stuck.join(', ')} can never start.`] : [];
}

/** Predecessors first, otherwise as given. Tasks on or behind a cycle are left out. */
export function inOrder(tasks: PlannedTask[]): PlannedTask[] {
  const placed = new Map<string, PlannedTask>();
  const findNext = (): PlannedTask | undefined =>
    tasks.find(({ key, after = [] }) => !placed.has(key) && after.every((other) => placed.has(other)));
  for (let next = findNext(); next; next = findNext()) placed.set(next.key, next);
  return [...placed.values()];
}
