import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { writeFiles } from '../rig/project.ts';
import { confinedTest, open, SYSTEM_PATH } from './open.ts';
import { scratchPaths } from './scratch.ts';

/** Each tool: the folder that is on PATH, if any, and a file elsewhere in its installation that it needs. */
const TOOLS = {
  nvm: ['.nvm/versions/node/v26/bin', '$NVM_DIR/alias/default', '.nvm/alias/default'],
  volta: ['.volta/bin', '$VOLTA_HOME/tools/x', '.volta/tools/x'],
  mise: ['.local/share/mise/shims', '$MISE_DATA_DIR/installs/x', '.local/share/mise/installs/x'],
  asdf: ['.asdf/shims', '~/.tool-versions', '.tool-versions'],
  pyenv: ['.pyenv/shims', '$PYENV_ROOT/versions/3/x', '.pyenv/versions/3/x'],
  uv: ['.local/bin', '~/.local/share/uv/python/cpython-3/x', '.local/share/uv/python/cpython-3/x'],
  conda: ['envs/ml/bin', '$(dirname $0)/../conda-meta/x', 'envs/ml/conda-meta/x'],
  rustup: ['.cargo/bin', '$RUSTUP_HOME/toolchains/x', '.rustup/toolchains/x'],
  go: ['sdk/go1/bin', '$(dirname $0)/../pkg/tool/x', 'sdk/go1/pkg/tool/x'],
  sdkman: ['.sdkman/candidates/java/current/bin', '$SDKMAN_DIR/etc/config', '.sdkman/etc/config'],
  playwright: ['bin', '~/.cache/ms-playwright/chromium-1/x', '.cache/ms-playwright/chromium-1/x'],
  own: ['apps/own/bin', '$(dirname $0)/../lib/x', 'apps/own/lib/x'],
};
const PRIVATE = [
  '.cargo/credentials.toml',
  '.nvm/versions/node/v26/etc/npmrc',
  'envs/ml/.condarc',
  '.local/share/other/x',
  'apps/own/notes',
  'notes',
];

confinedTest('toolchains in the home folder work with no setting, less their credentials', async () => {
  const paths = scratchPaths();
  const inHome = (name: string) => join(paths.home, name);
  function link(path: string, target: string) {
    mkdirSync(dirname(inHome(path)), { recursive: true });
    symlinkSync(inHome(target), inHome(path));
  }
  for (const [name, [folder, needs, file = '']] of Object.entries(TOOLS)) {
    writeFiles(paths.home, { [`${folder}/my-${name}`]: `#!/bin/sh\ncat ${needs}`, [file]: `${name} ` });
  }
  writeFiles(paths.home, {
    ...Object.fromEntries(PRIVATE.map((name) => [name, 'token=private'])),
    '.local/share/fnm/node-versions/v26/installation/bin/my-fnm': '#!/bin/sh\nprintf "fnm "',
    '.local/share/fnm/aliases/.keep': '',
    'tools/linked/bin/tool': `#!/bin/sh\ncat ${inHome('tools/linked/lib/x')}`,
    'tools/linked/lib/x': 'linked ',
    'certificates/ca.pem': 'authority',
  });
  link('.local/share/fnm/aliases/default', '.local/share/fnm/node-versions/v26/installation');
  link('.local/state/fnm_multishells/1', '.local/share/fnm/aliases/default');
  link('.local/bin/my-linked', 'tools/linked/bin/tool');
  const folders = [...Object.values(TOOLS).map(([folder = '']) => folder), '.local/state/fnm_multishells/1/bin', '.'];
  const owner = {
    PATH: [...folders.map(inHome), SYSTEM_PATH].join(':'),
    NODE_EXTRA_CA_CERTS: inHome('certificates/ca.pem'),
  };

  const { say } = await open({ paths, owner });
  const names = [...Object.keys(TOOLS), 'fnm', 'linked'];
  expect(await say(`${names.map((name) => `my-${name}; `).join('')} cat $NODE_EXTRA_CA_CERTS`)).toBe(
    `${names.join(' ')} authority`,
  );
  expect(
    await say(`cat ${PRIVATE.map(inHome).join(' ')} 2>/dev/null; touch ~/.nvm/x 2>/dev/null && echo changed`),
  ).toBe('');
  expect(await say('mkdir ~/.cache/ms-playwright/firefox-1 && ls ~/.cache/ms-playwright')).toBe(
    'chromium-1\nfirefox-1',
  );
});
