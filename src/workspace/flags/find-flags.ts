import { isDeepStrictEqual } from 'node:util';
import { type Flag, flagsFor } from '../../core/outcomes/flags.ts';
import type { Git } from '../git.ts';
import { type ChangedFile, listChangedFiles, listFiles, type Part, type Range, readChanges } from './changed-files.ts';
import { findNewDependencies } from './dependencies.ts';
import { belongsToTests, isProjectsOwn } from './file-kinds.ts';
import { INSTALL_COMMANDS, partsRunUnasked, runsUnasked } from './runs-unasked.ts';
import { holdsSettingsOf, selectionIn } from './settings-files.ts';
import { findTestChanges, onlyAdds } from './test-changes.ts';
import { type Trace, traceCommands } from './trace-commands.ts';

/** What in a change deserves a look. `commands` are the team's check and setup. Nothing of the project is run. */
export async function findFlags(git: Git, range: Range, commands: string[]): Promise<Flag[]> {
  const [changed, base] = await Promise.all([listChangedFiles(git, range), listFiles(git, range.start)]);
  const tests = await findTestChanges(git, changed);
  const check = await traceCommands(git, base, commands);
  const install = await traceCommands(git, base, INSTALL_COMMANDS);
  const byPath = changed.flatMap(splitRename);
  return [
    ...flagsFor('tests-deleted', tests.deleted),
    ...flagsFor('tests-skipped', tests.skipped),
    ...flagsFor('tests-weakened', tests.weakened),
    ...flagsFor('check-changed', await withChangedParts(git, byPath, (path) => partsInCheck(check, path))),
    ...flagsFor('dependencies', await findNewDependencies(git, changed, [...base.values()])),
    ...flagsFor('runs-on-machine', [
      ...byPath.map(({ path }) => path).filter(runsUnasked),
      ...(await withChangedParts(git, byPath, (path) => partsRunUnasked(install, path))),
    ]),
  ];
}

/**
 * The tests, helpers, fixtures and snapshots that were changed or deleted, by the paths that they had at the start.
 * A file that only gained new tests or helpers is left out: its old version would show nothing.
 */
export async function changedTests(git: Git, range: Range): Promise<string[]> {
  const existing = (await listChangedFiles(git, range)).filter(
    ({ before, after }) => before && before.id !== after?.id && belongsToTests(before.path),
  );
  const paths: string[] = [];
  for await (const [file, before, after] of readChanges(git, existing)) {
    if (!onlyAdds(file, before, after)) paths.push(file.before?.path ?? file.path);
  }
  return paths;
}

/** To a program that looks for a file by its name, a rename is one file gone and another new. */
function splitRename(file: ChangedFile): ChangedFile[] {
  const { path, before, after } = file;
  if (!before || before.path === path) return [file];
  return [
    { path: before.path, before },
    { path, after },
  ];
}

function partsInCheck({ parts, tools }: Trace, path: string): Part[] {
  const configured = [...tools].filter((tool) => holdsSettingsOf(tool, path) && isProjectsOwn(path));
  return [...(parts.get(path) ?? []), ...configured.map((tool) => (text: string) => selectionIn(tool, path, text))];
}

async function withChangedParts(git: Git, files: ChangedFile[], partsOf: (path: string) => Part[]): Promise<string[]> {
  const relevant = files.filter(({ path }) => partsOf(path).length > 0);
  const paths: string[] = [];
  for await (const [{ path }, before, after] of readChanges(git, relevant)) {
    if (partsOf(path).some((part) => !isDeepStrictEqual(part(before), part(after)))) paths.push(path);
  }
  return paths;
}
