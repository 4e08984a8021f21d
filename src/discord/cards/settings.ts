import { ComponentType } from 'discord.js';
import { checksOutside } from '../../core/decisions/permissions.ts';
import { schedulesOf } from '../../core/schedules/queries.ts';
import type { State } from '../../core/state.ts';
import type { Team } from '../../core/teams/record.ts';
import { OUTSIDE_APPROVAL } from '../../core/teams/settings.ts';
import { dollars } from '../../language/phrasing.ts';
import type { Wording } from '../../language/wording.ts';
import { MENU_SIZE } from '../outbound/compose.ts';
import { bold, type Card, code, type Line, line, type Span, short, small } from './card.ts';
import { writeCustomId } from './custom-id.ts';
import { button } from './parts.ts';
import { scopeSpans } from './permission.ts';
import { scheduleSpans } from './schedule.ts';

export const LANGUAGE_NAMES = { en: 'English', zh: '简体中文' };

const VALUE_LENGTH = 120;

/** Schedules, standing approvals and notes come a page at a time, since a menu holds only so many. */
export function settingsCard(state: State, team: Team, wantedPage: number, t: Wording): Card {
  const words = t.replies.settings;
  const items = [
    ...schedulesOf(state, team).map((schedule) => ({
      id: schedule.id,
      spans: ['🗓️ ', ...scheduleSpans(state, schedule, t)],
    })),
    ...(checksOutside(team) ? [{ id: OUTSIDE_APPROVAL, spans: ['🔓 ', words.checkOutside] }] : []),
    ...team.approvals.map(({ id, scope }) => ({ id, spans: ['🔓 ', ...scopeSpans(scope, t)] })),
    ...team.notes.map(({ id, text }) => ({ id, spans: ['📌 ', short(text, VALUE_LENGTH)] })),
  ].map(({ id, spans }, index) => ({ id, spans: [`${index + 1}. `, ...spans] }));
  const settings = [line('⚙️ ', bold(words.title(team.name))), ...settingLines(team, t)];
  if (items.length === 0) return { blocks: [...settings, small(words.nothingStanding)] };

  const pages = Math.ceil(items.length / MENU_SIZE);
  const page = Math.min(wantedPage, pages - 1);
  const shown = items.slice(page * MENU_SIZE, (page + 1) * MENU_SIZE);
  return {
    blocks: [...settings, line(bold(words.standing)), ...shown.map(({ spans }) => line(...spans))],
    footer: [pages > 1 && words.page(page + 1, pages)],
    menu: {
      type: ComponentType.StringSelect,
      custom_id: writeCustomId(['forget', team.id, page]),
      placeholder: words.remove,
      options: shown.map(({ id, spans }) => ({ value: id, label: spans.map(textOf).join('') })),
    },
    buttons: [
      page > 0 && button('previous', ['settings', team.id, page - 1], t),
      page < pages - 1 && button('next', ['settings', team.id, page + 1], t),
    ],
  };
}

/** Each is named as its option is, in any language, because that is what the user types to change it. */
function settingLines(team: Team, t: Wording): Line[] {
  const words = t.replies.settings;
  const exact = (value: string | undefined): Span => (value ? code(value, VALUE_LENGTH) : words.unset);
  const { usualSetup } = team.baseCheck;
  return Object.entries({
    project: exact(team.project?.name),
    base: exact(team.base),
    check: exact(team.check),
    setup: !team.setup && usualSetup ? [exact(usualSetup), words.usual] : exact(team.setup),
    copy: exact(team.copy.join(', ')),
    ports: exact(team.ports.join(', ')),
    read: exact(team.read.join(', ')),
    env: exact(team.env.map(({ name, value }) => (value === undefined ? name : `${name}=${value}`)).join(', ')),
    budget: words.perDay(dollars(team.budgetUsd)),
    permissions: team.permissions,
    model: team.model ?? words.defaultModel,
    effort: team.effort ?? words.defaultModel,
    reviewer: team.reviewer ?? words.unset,
    language: LANGUAGE_NAMES[team.language],
  }).map(([name, value]) => line(words.label(name), ...[value].flat()));
}

function textOf(span: Span): string {
  if (typeof span === 'string') return span;
  return 'text' in span ? span.text : '';
}
