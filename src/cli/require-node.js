// Plain JavaScript with no imports, because an older Node has to be able to run it.
const REQUIRED = 26;

const { LC_ALL, LC_MESSAGES, LANG } = process.env;
const found = process.versions.node;

if (Number.parseInt(found, 10) < REQUIRED) {
  console.error(
    (LC_ALL || LC_MESSAGES || LANG || '').startsWith('zh')
      ? `teamlead 需要 Node.js ${REQUIRED} 或更高版本，当前是 ${found}。`
      : `teamlead needs Node.js ${REQUIRED} or later, and this is ${found}.`,
  );
  // The code for a wrong set-up, after which a service manager does not restart the bot.
  process.exit(2);
}
