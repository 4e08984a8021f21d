import { basename, dirname, join } from 'node:path';
import { entryAt, filesIn } from '../files.ts';

const DEPENDENCIES = /^(node_modules|bower_components|\.?venv|\.yarn|\.pnp\..*|\.pnpm-store|\.bundle|\.eggs|Pods)$/;
const CACHE_FOLDERS =
  /^(__pycache__|\.\w*_?cache|\.(tox|nox|hypothesis|gradle|next|nuxt|turbo|svelte-kit|astro|vite|parcel-cache|nyc_output|terraform|dart_tool|zig-cache)|CMakeFiles|.*\.egg-info)$/;
const CACHE_FILES = /^(\.DS_Store|\.coverage(\..*)?|.*\.(pyc|pyo|o|lo|la|class|tsbuildinfo))$/;

/** Source folders have these names too, so they count only beside a project's manifest. */
const OUTPUT = /^(dist|build|_build|target|coverage|htmlcov|vendor)$/;
/** No build makes these at the top of its output folder, but a member may well put one there. */
const RESULT = /\.(csv|tsv|jsonl|parquet|xlsx|docx|pptx|pdf|ipynb|md|sql|sqlite|sh)$/;
const MANIFESTS = [
  ...['package.json', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod', 'Gemfile', 'composer.json', 'mix.exs'],
  ...['pom.xml', 'build.gradle', 'build.gradle.kts', 'CMakeLists.txt', 'meson.build', 'Makefile'],
];

/** The marks by which a virtual environment and a cache are known under any name. */
const MARKS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

/** The files at or under a path that git does not track, without those that a command can make again. */
export function madeFilesIn(workspace: string, path: string): string[] {
  const results: string[] = [];
  const files = filesIn(workspace, path, (inner) => {
    const isSkipped = isGenerated(workspace, inner);
    if (isSkipped && OUTPUT.test(basename(inner))) results.push(...resultsIn(workspace, inner));
    return isSkipped;
  });
  return [...files, ...results];
}

function resultsIn(workspace: string, folder: string): string[] {
  return filesIn(workspace, folder, (inner) => inner !== folder && !RESULT.test(inner));
}

/** Whether an ignored path is a dependency, a cache or build output. */
function isGenerated(workspace: string, path: string): boolean {
  const name = basename(path);
  const has = (folder: string, names: string[]): boolean =>
    names.some((file) => entryAt(join(workspace, folder, file)));
  if ([DEPENDENCIES, CACHE_FOLDERS, CACHE_FILES].some((pattern) => pattern.test(name))) return true;
  if (!entryAt(join(workspace, path))?.isDirectory()) return false;
  return has(path, MARKS) || (OUTPUT.test(name) && has(dirname(path), MANIFESTS));
}
