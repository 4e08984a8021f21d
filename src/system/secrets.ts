export interface Secrets {
  /** Masks this value from now on. One too short to be told from ordinary words is ignored. `name` is its variable's. */
  add(value: string, name?: string): void;
  mask(text: string): string;
  /** The credentials in a text. A find keeps a file out of a commit, so this is stricter than `mask`. */
  find(text: string): string[];
}

const MASK = '[masked]';
const SHORTEST_SECRET = 8;
const SHORTEST_CREDENTIAL = 12;

const CREDENTIAL_NAME = /^(?!.*publi).*(key|token|secret|pass(word|wd|phrase)?|pwd|credentials?)(_\w{1,6})?$/i;
const PLACEHOLDER = /example|placeholder|change[-_]?me|your[-_]|x{6}|^<|^\$([{(]|[A-Z_]+$)|^(true|false|[\d.]+\w?)$/i;
/** The password is the first group. */
const LOGIN_IN_ADDRESS = /:\/\/[\w.~%+-]{0,128}:([\w.~%+=!*^,:-]{1,256})@/g;

// A permission card shows a masked command, so no pattern may match a space or shell syntax: that would let a member
// hide part of what it asks to run. And every repetition is bounded, which keeps masking linear.
const API_KEY = [
  /sk-ant-[\w-]{16,4096}/, // Anthropic
  /\bsk-[\w-]{32,4096}/, // OpenAI
  /gh[pousr]_[A-Za-z0-9]{30,4096}|github_pat_\w{30,4096}|glpat-[\w-]{20,4096}/, // GitHub, GitLab
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS key id
  /xox[abeprs]-[\w-]{10,4096}|xapp-\d-[\w-]{10,4096}/, // Slack
  /npm_[A-Za-z0-9]{36,4096}|pypi-AgE[\w-]{30,4096}|\bhf_[A-Za-z0-9]{30,4096}/, // registries
  /AIza[\w-]{35}|[rs]k_live_[A-Za-z0-9]{20,4096}/, // Google, Stripe
  /[MNO][\w-]{22,27}\.[\w-]{6,7}\.[\w-]{27,4096}/, // Discord
]
  .map(({ source }) => source)
  .join('|');

/** Made-up ones are common in tests, so these are masked and no more. */
const JWT = /(?<![\w-])eyJ[\w-]{8,4096}\.[\w-]{8,4096}\.[\w-]{8,4096}/;

const TOKEN = new RegExp(`${API_KEY}|${JWT.source}`, 'g');
/** Not in the middle of a hash, and not a long name in lower case. */
const WHOLE_API_KEY = new RegExp(`(?<![\\w-])(?!sk-[a-z_-]+(?![\\w-]))(?:${API_KEY})`, 'g');

/** Secrets with no shape of their own, known by what precedes them. That part, the first group, is kept. */
const AFTER_A_LABEL = [
  /(:\/\/[\w.~%+-]{0,128}:)[\w.~%+=!*^,:-]{1,256}(?=@)/g,
  /(secret_?access_?key["']?[ \t]{0,4}[=:][ \t]{0,4}["']?)[A-Za-z0-9/+]{40}/gi,
  /(discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/)[\w-]{30,4096}/g,
];

/**
 * The lines of base64 under a key's header, whose newlines may be escaped. A short last line counts only if it is
 * padded: otherwise it could be a command, and it holds too little of the key to matter.
 */
const PRIVATE_KEY =
  /(PRIVATE KEY(?: BLOCK)?-----(?:\r?\n[\w-]{1,20}: [^\n]{1,80}){0,3})((?:(?:\s|\\[nr]){1,16}(?:[A-Za-z0-9+/]{40,4096}={0,2}|[A-Za-z0-9+/]{2,39}={1,2}(?=\s|\\[nr]))){1,400})/g;

export function createSecrets(): Secrets {
  const values = new Set<string>();
  const credentials = new Set<string>();
  let known: RegExp | undefined;
  return {
    add(value, name = 'secret') {
      // Logs and cards break text into lines, so each line has to be recognised by itself.
      for (const line of value.split('\n').map((untrimmed) => untrimmed.trim())) {
        if (line.length < SHORTEST_SECRET) continue;
        values.add(line).add(JSON.stringify(line).slice(1, -1));
        const credential = credentialIn(name, line);
        if (credential && credential.length >= SHORTEST_CREDENTIAL) credentials.add(credential);
        known = undefined;
      }
    },
    find: (text) => [
      ...credentials.values().filter((value) => text.includes(value)),
      ...(text.match(WHOLE_API_KEY) ?? []).filter((key) => !PLACEHOLDER.test(key)),
      ...AFTER_A_LABEL.flatMap((pattern) => [...text.matchAll(pattern)])
        .map(([whole, label = '']) => whole.slice(label.length))
        .filter((value) => looksRandom(value) && !PLACEHOLDER.test(value)),
      ...text.matchAll(PRIVATE_KEY).flatMap(([, , lines = '']) => lines.match(/[A-Za-z0-9+/]{40,}/g)?.slice(-1) ?? []),
    ],
    mask(text) {
      if (values.size > 0) known ??= anyOf(values);
      const withoutKeys = text.replace(PRIVATE_KEY, maskKey);
      const withoutKnown = known ? withoutKeys.replace(known, MASK) : withoutKeys;
      return AFTER_A_LABEL.reduce(
        (rest, pattern) => rest.replace(pattern, `$1${MASK}`),
        withoutKnown.replace(TOKEN, MASK),
      );
    },
  };
}

/** The key or password in a variable, going by its name or by the login in its address. */
export function credentialIn(name: string, value: string): string | undefined {
  const [login] = value.matchAll(LOGIN_IN_ADDRESS);
  const found = login?.[1] ?? (CREDENTIAL_NAME.test(name) && !/^(\w+:\/|\.{0,2})\/\w+[/.]/.test(value) ? value : '');
  return found && !PLACEHOLDER.test(found) ? found : undefined;
}

/** Whether no ordinary text would hold it by chance. */
export function looksRandom(value: string): boolean {
  return value.length >= SHORTEST_CREDENTIAL && /\d/.test(value) && /[a-z]/i.test(value);
}

/** Each line is masked by itself, so that the reader still sees how many there were. */
function maskKey(_key: string, header: string, lines: string): string {
  return header + lines.replace(/(\\[nr])|[A-Za-z0-9+/=]+/g, (_, lineBreak) => lineBreak ?? MASK);
}

/** Longest first, so that a secret that starts with another is masked whole. */
function anyOf(values: Set<string>): RegExp {
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  return new RegExp(longestFirst.map((value) => RegExp.escape(value)).join('|'), 'g');
}
