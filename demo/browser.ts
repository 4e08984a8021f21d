import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const PHONE = { viewport: { width: 390, height: 844 }, locale: 'en-US' };

export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

/** A page of the machine's own Chromium, the size of a phone. */
export async function openPhone(options: { locale?: string; deviceScaleFactor?: number } = {}) {
  if (!chromiumPath) throw new Error('Chromium is not on PATH. Install it, as with `apt-get install chromium`.');
  const browser = await chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] });
  return { page: await browser.newPage({ ...PHONE, ...options }), close: () => browser.close() };
}
