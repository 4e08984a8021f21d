import { type Finding, failed, passed, warned } from '../../app/checks.ts';
import { useProxy } from '../../app/proxy.ts';
import { requireToken } from '../../app/settings/load.ts';
import type { Settings } from '../../app/settings/schema.ts';
import { explainError, wording } from '../../app/terminal.ts';
import {
  type Account,
  type Application,
  inspectApplication,
  inspectServers,
  type Server,
} from '../../discord/connection/application.ts';

const { doctor } = wording;

export function accountOf(settings: Settings): Account {
  if (settings.HTTPS_PROXY) useProxy(settings);
  return { token: requireToken(settings), apiUrl: settings.DISCORD_API_URL };
}

export async function checkDiscord(settings: Settings): Promise<Finding[]> {
  try {
    const account = accountOf(settings);
    // One after the other, since Discord counts each request with a wrong token towards a ban.
    const application = await inspectApplication(account);
    const servers = await inspectServers(account);
    if (servers.length === 0)
      return [...checkApplication(application), failed(doctor.noServer(application.inviteLink))];
    return [...checkApplication(application), ...servers.flatMap(checkServer)];
  } catch (error) {
    return [failed(explainError(error))];
  }
}

function checkApplication({ id, name, messageContent, hasInteractionsEndpoint }: Application): Finding[] {
  const portal = `https://discord.com/developers/applications/${id}`;
  return [
    passed(doctor.signedIn(name)),
    messageContent ? passed(doctor.intentOn) : warned(doctor.intentOff(`${portal}/bot`)),
    ...(hasInteractionsEndpoint ? [failed(doctor.endpointSet(`${portal}/information`))] : []),
  ];
}

/** Most servers keep some channels from a bot on purpose, so only having none to work in is a failure. */
function checkServer({ name: server, channels }: Server): Finding[] {
  if (channels.length === 0) return [failed(doctor.noChannel(server))];
  const usable = channels.filter(({ missing }) => missing.length === 0).length;
  const gaps = new Map(
    channels.filter(({ missing }) => missing.length > 0).map(({ missing }) => [`${missing}`, missing]),
  );
  const problems = [...gaps].map(([gap, missing]) => {
    const alike = channels.filter((channel) => `${channel.missing}` === gap).map(({ name }) => `#${name}`);
    return doctor.permissionsMissing(server, alike, missing);
  });
  if (usable === 0) return problems.map(failed);
  return [passed(doctor.channelsUsable(server, usable)), ...problems.map(warned)];
}
