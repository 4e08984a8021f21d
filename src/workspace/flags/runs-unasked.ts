import type { Part } from './changed-files.ts';
import { isProjectsOwn } from './file-kinds.ts';
import { anyOf, pathsLike } from './patterns.ts';
import { entriesAt, linesOfCode, parseJson } from './settings-files.ts';
import type { Trace } from './trace-commands.ts';

const CI = pathsLike(
  '/.{github,gitea,forgejo}/{workflows,actions}/',
  '/.{circleci,buildkite,woodpecker,gitlab/ci}/',
  '/{.gitlab-ci,.travis,.drone,.cirrus,.woodpecker,.appveyor,appveyor,azure-pipelines,bitbucket-pipelines}.{yml,yaml}',
  '/Jenkinsfile',
);
const GIT_HOOKS = pathsLike(
  '{.husky,.githooks,.git-hooks}/',
  '.pre-commit-config.{yml,yaml}',
  '{,.}lefthook*.{yml,yaml,toml,json}',
  '{.lintstagedrc,lint-staged.config.}*',
);
const SHELLS_AND_EDITORS = pathsLike(
  '{.envrc,mise.toml,.mise.toml,.devcontainer.json}',
  '.vscode/{tasks,mcp}.json',
  '.devcontainer/',
);
const AGENTS = pathsLike(
  '.claude/settings*.json',
  '.claude/hooks/',
  '{.mcp.json,.cursor/mcp.json,.cursor/hooks.json,.codex/config.toml}',
);
const PACKAGE_MANAGERS = pathsLike(
  '{.npmrc,.yarnrc,.yarnrc.yml,.pnpmfile.*,binding.gyp,extconf.rb}',
  '.yarn/{plugins,releases}/',
  '.cargo/config{,.toml}',
  '{gradlew,mvnw,gradle-wrapper.jar,maven-wrapper.jar}',
);
const RUNS_WHOLLY = anyOf(CI, GIT_HOOKS, SHELLS_AND_EDITORS, AGENTS, PACKAGE_MANAGERS);

/** These run on installation if they stand beside a manifest. Elsewhere they are ordinary modules. */
const BUILD_SCRIPT = pathsLike('/{,*/,*/*/}build.rs', '/{,python/,packages/*/,libs/*/}setup.py');
const SOURCE_FOLDER = pathsLike('src/');
const RELEASE_DETAIL = /^version ?= ?["'][\w.]+["'],?$|^["']Programming Language/;

const EDITOR_SETTINGS = pathsLike('.vscode/settings.json');
const NAMES_A_PROGRAM = /"[\w.-]*(?:path|command|executable|automatictasks|terminal\.integrated)[\w.-]*":.*/gi;

const MANIFEST = pathsLike('package.json');
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
const HOOK_SETTINGS = ['husky', 'simple-git-hooks', 'lint-staged', 'trustedDependencies', 'allowScripts'];

export const INSTALL_COMMANDS = INSTALL_SCRIPTS.map((script) => `npm run ${script}`);

/** Whether CI, git, an editor, a shell, an agent or a package manager acts on all of a file without being asked. */
export function runsUnasked(path: string): boolean {
  return RUNS_WHOLLY.test(path) && !path.endsWith('.md') && isProjectsOwn(path);
}

/** The same for parts of a file. `install` is the trace of `INSTALL_COMMANDS`. */
export function partsRunUnasked(install: Trace, path: string): Part[] {
  if (!isProjectsOwn(path)) return [];
  if (BUILD_SCRIPT.test(path) && !SOURCE_FOLDER.test(path)) {
    return [(text) => linesOfCode(text).filter((line) => !RELEASE_DETAIL.test(line))];
  }
  if (EDITOR_SETTINGS.test(path)) return [(text) => text.match(NAMES_A_PROGRAM)];
  const reached = install.parts.get(path) ?? [];
  return MANIFEST.test(path) ? [...reached, hooksInManifest] : reached;
}

function hooksInManifest(text: string): unknown {
  const manifest = parseJson(text);
  return Object.fromEntries([
    ...entriesAt(manifest, 'scripts').filter(([name]) => INSTALL_SCRIPTS.includes(name)),
    ...entriesAt(manifest).filter(([name]) => HOOK_SETTINGS.includes(name)),
  ]);
}
