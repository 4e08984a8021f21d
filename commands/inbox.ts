import { inboxPage } from '../src/discord/inbound/inbox.ts';
import type { Subcommand } from './subcommand.ts';
export const inbox: Subcommand = {
  name: 'inbox',
  options: [],
  run: (call) => inboxPage(call, 0),
};
