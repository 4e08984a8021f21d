import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { getCACertificates, type SecureContext } from 'node:tls';
import { generateCa, type MitmCA } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-ca.js';
import { secureContextFor } from '@anthropic-ai/sandbox-runtime/dist/sandbox/mitm-leaf.js';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;
const TRUST_VARIABLES = [
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE', 'GIT_SSL_CAINFO', 'PIP_CERT'],
  ...['npm_config_cafile', 'CARGO_HTTP_CAINFO'],
];

export interface Trust {
  /** Those that the owner trusts, against which the real registry is checked. */
  authorities: string[];
  /** Variables that make commands trust the bot's own authority as well. */
  env: Record<string, string>;
  contextFor(hostname: string): SecureContext;
}

/** Its key is only ever in the bot's memory, and only sandboxes trust it. */
let authority: ReturnType<typeof generateCa> | undefined;

export async function createTrust(ownersFiles: string[], folder: string): Promise<Trust> {
  authority ??= generateCa({ cn: 'teamlead sandbox' });
  const texts = await Promise.all(ownersFiles.map((file) => readFile(file, 'utf8').catch(() => '')));
  const named = texts.flatMap((text) => text.match(CERTIFICATE) ?? []);
  const authorities = [...new Set([...getCACertificates(), ...getCACertificates('system'), ...named])];
  const bundle = join(folder, 'authorities.pem');
  await writeFile(bundle, `${[authority.certPem, ...authorities].join('\n')}\n`);
  // The library's own way to make this object also writes files in the host's /tmp.
  const signer = { ...authority, leafCerts: new Map(), secureContexts: new Map() } as MitmCA;
  return {
    authorities,
    env: Object.fromEntries(TRUST_VARIABLES.map((name) => [name, bundle])),
    contextFor: (hostname) => secureContextFor(signer, hostname.replace(/^\[|\]$/g, '')),
  };
}
