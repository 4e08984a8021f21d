// The model's part: a script for each of the story's tasks, and a stock answer to anything else.

import { ANSWER_PROMPT, PLAN_PROMPT, TALK_PROMPT } from '../../src/agents/lead/prompts/system.ts';
import {
  bash,
  type Model,
  type ModelRequest,
  report,
  review,
  text,
  tool,
  type Utterance,
  write,
} from '../../test/rig/model/index.ts';
import type { Lines } from './lines.ts';
import * as shop from './shop.ts';

/** A script needs a step for each turn, and a visitor can reopen a task again and again. */
const MOST_TURNS = 300;
/** About the size of a real response, so that the cards show a believable cost. */
const USAGE = { input: 400, output: 300, cacheRead: 20_000 };

export function scriptModel(model: Model, lines: Lines) {
  const tasks = storyTasks(lines);
  const member = (request: ModelRequest) => {
    const steps = tasks.get(taskOf(request)) ?? [];
    const step = steps[request.turn] ?? improvise(request, request.turn - steps.length, lines);
    return { ...step, usage: USAGE };
  };
  model.member('', Array(MOST_TURNS).fill(member));
  model.reviewer('', [({ firstPrompt }) => ({ ...verdictOn(firstPrompt, lines), usage: USAGE })]);
  model.lead('', [(request) => lead(request, lines)]);
}

function storyTasks({ cart, shipping, readme }: Lines) {
  const readCart = tool('Read', { file_path: 'src/cart.js' });
  return new Map<string, Utterance[]>([
    [
      cart.task,
      [
        readCart,
        report('progress', cart.progress),
        write('src/cart.js', shop.FIXED_CART),
        write('test/quantity.test.js', shop.QUANTITY_TEST),
        bash(shop.CHECK),
        report('done', cart.report),
      ],
    ],
    [
      shipping.task,
      [
        tool('mcp__team__ask', { question: shipping.question, options: shipping.options }),
        write('src/shipping.js', shop.FIRST_SHIPPING),
        write('test/shipping.test.js', shop.FIRST_SHIPPING_TEST),
        report('done', shipping.report),
        write('src/shipping.js', shop.SHIPPING),
        write('test/shipping.test.js', shop.SHIPPING_TEST),
        report('done', shipping.report),
      ],
    ],
    [readme.task, [readCart, write('README.md', shop.README), report('done', readme.report)]],
  ]);
}

/** Every round leaves a new file, so that there is something to diff and merge, and nothing to conflict. */
function improvise(request: ModelRequest, turn: number, { improvised }: Lines): Utterance {
  const note = `notes/${request.session.slice(0, 8)}-${request.turn}.md`;
  if (turn % 3 === 0) return report('progress', improvised.progress);
  if (turn % 3 === 1) return write(note, `${taskOf(request)}\n`);
  return report('done', improvised.report);
}

function verdictOn(diff: string, { shipping }: Lines): Utterance {
  return /^\+.*total > FREE_FROM/m.test(diff) ? review('changes', shipping.finding) : review('accept');
}

function lead({ system, firstPrompt }: ModelRequest, lines: Lines): Utterance {
  const { cart, shipping, readme, improvised } = lines;
  if (system.includes(ANSWER_PROMPT)) return text('pass');
  if (system.includes(TALK_PROMPT)) return tool('mcp__lead__answer', { text: improvised.talk });
  if (system.includes(PLAN_PROMPT)) {
    const [first, second, last] = improvised.steps.map((title) => ({ key: title, title, brief: title }));
    return tool('mcp__lead__plan', { tasks: [first, second, { ...last, after: improvised.steps.slice(0, 2) }] });
  }
  const [reported, another] = [cart, shipping, readme].filter((task) => firstPrompt.includes(task.report));
  return text(another ? lines.wrapUp : (reported?.summary ?? improvised.summary));
}

function taskOf({ firstPrompt }: ModelRequest) {
  return /<task>\n(.*?)\n<\/task>/s.exec(firstPrompt)?.[1] ?? '';
}
