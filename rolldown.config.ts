import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type BuildOptions, defineConfig } from 'rolldown';
import license from 'rollup-plugin-license';

const { resolve } = createRequire(import.meta.url);

/** Tells two commits apart that have one version number, so that a worker of one does not join a bot of the other. */
export function sourceDigest(): string {
  const files = globSync('src/**/*.ts', { cwd: import.meta.dirname }).sort();
  return hash('sha256', files.map((file) => readFileSync(join(import.meta.dirname, file), 'utf8')).join()).slice(0, 7);
}

/** Finding and reading a thousand modules is most of a start, so the bot and its libraries are built into a few files. */
export function buildInto(dist: string): BuildOptions {
  return {
    cwd: import.meta.dirname,
    // `start` is the bot without the command line, for a caller that brings its own clock.
    input: { main: 'src/cli/main.ts', start: 'src/app/start.ts', supervisor: 'src/sandbox/supervisor.ts' },
    platform: 'node',
    transform: { target: 'node26', define: { 'import.meta.sourceDigest': JSON.stringify(sourceDigest()) } },
    // These find native programs beside their own files. discord.js uses the last only if it is installed.
    external: [/^@anthropic-ai\//, 'zlib-sync'],
    // discord.js requires these. An import would get a second copy, and the proxy would patch the wrong `ws`.
    resolve: { alias: { ws: resolve('ws'), '@discordjs/builders': resolve('@discordjs/builders') } },
    // discord.js has an `eval` for sharding, which the bot does not use.
    checks: { eval: false },
    plugins: [license({ thirdParty: { output: join(dist, 'THIRD-PARTY-LICENSES.txt') } })],
    // Users' service units name the binary at this path.
    output: {
      dir: dist,
      cleanDir: true,
      entryFileNames: 'src/cli/[name].js',
      chunkFileNames: 'src/cli/[name]-[hash].js',
      comments: false,
    },
  };
}

export default defineConfig(buildInto(join(import.meta.dirname, 'dist')));
