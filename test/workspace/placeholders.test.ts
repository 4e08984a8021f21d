import { query } from '@anthropic-ai/claude-agent-sdk';
import { expect, onTestFinished } from 'vitest';
import { commandEnvironment } from '../../src/sandbox/environment.ts';
import { limitsFor } from '../../src/sandbox/limits.ts';
import { bash, startModel, text } from '../rig/model/index.ts';
import { needsSandbox } from '../rig/setup.ts';
import { env } from '../sandbox/scratch.ts';
import { Workbench } from './workbench.ts';

// Which files Claude Code's sandbox covers is its own affair, and may change with its version.
needsSandbox.for<Record<string, string>>([{ 'app.txt': '' }, { '.claude/notes.md': '', '.mcp.json': '{}' }])(
  "`git add -A` works in Claude Code's sandbox, in a project of %j",
  async (files) => {
    const bench = new Workbench({}, files);
    const clone = await bench.prepare(1);
    const model = await startModel();
    onTestFinished(model.close);
    // With no team tools, the stand-in takes this conversation for the lead's.
    model.lead('Commit', [bash('touch new.txt && git add -A && git commit -qm Mine && echo done'), text('Done.')]);

    const occupant = { folders: 'task1', team: 'T1', project: bench.project.path };
    const { writable, readOnly, hidden, readable } = limitsFor(bench.paths, occupant);
    const conversation = query({
      prompt: 'Commit',
      options: {
        cwd: clone.path,
        env: {
          ...commandEnvironment(bench.paths, env, occupant),
          ANTHROPIC_BASE_URL: model.url,
          ANTHROPIC_API_KEY: model.apiKey,
          CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        },
        systemPrompt: { type: 'preset', preset: 'claude_code' },
        settingSources: [],
        permissionMode: 'default',
        allowedTools: ['Bash'],
        sandbox: {
          enabled: true,
          filesystem: { allowWrite: writable, denyWrite: readOnly, denyRead: hidden, allowRead: readable },
        },
      },
    });
    for await (const event of conversation) if (event.type === 'result') break;

    expect(model.requests.at(-1)?.lastResult).toBe('done');
    expect(await bench.check(1)).toMatchObject({ changes: { files: 1 } });
    expect(bench.project.sh('git log --format=%s main..team/web/1')).toBe('Mine');
  },
);
