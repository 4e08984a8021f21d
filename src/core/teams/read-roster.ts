import { refuse } from '../errors.ts';

interface Typed {
  name: string;
  role?: string;
}

/** One item, up to a separator that is not inside a quoted role. */
const ITEM = /((?:[:：]\s*["“”].*?["“”]|[^,;，；、､\n])+)([,;，；、､\n\s]*)/g;
const QUOTED = /^["'“”‘’](.*)["'“”‘’]$/;
/** Several words, or too many Chinese characters for a name. */
const PHRASE = /\S\s+\S|\p{Script=Han}{4}|^[和及与]/u;

/** Reads `felix, chris: reviewer`. Refuses if what follows a role could as well be more of that role. */
export function readRoster(typed: string): Typed[] {
  const roster: Typed[] = [];
  let open: Typed | undefined;
  for (const [, item = '', separator = ''] of typed.matchAll(ITEM)) {
    const [head = '', ...rest] = item.split(/[:：]/);
    const names = head.trim();
    const role = rest.join(':').trim();
    if (open?.role && rest.length === 0 && [open.role, names].some((text) => PHRASE.test(text)))
      refuse({ code: 'unclear-role', name: open.name, role: open.role, next: names });

    if (!names && !role) continue;
    const listed = names
      .replace(QUOTED, '$1')
      .replace(/^(?:and|&)\s/i, '')
      .split(/\s(?:and|&)\s/i);
    roster.push(...listed.map((name) => ({ name: name.trim() })));
    const last = roster.at(-1);
    if (last && role) last.role = role.replace(QUOTED, '$1');
    open = /[;；\n]/.test(separator) || QUOTED.test(role) ? undefined : role ? last : open;
  }
  return roster;
}
