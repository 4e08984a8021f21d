import { examine, verdictOn } from '../doctor/examine.ts';
import { isFailure } from '../doctor/finding.ts';
import { EXIT } from '../failure.ts';
import { loadConfiguration } from '../settings/load.ts';
import { words } from '../words.ts';

const MARKS = { success: '✓', warn: '!', error: '✗' };

export async function doctor(): Promise<void> {
  const configuration = loadConfiguration();
  console.log(words.doctor.checking);
  const findings = await examine(configuration);
  for (const { level, text } of findings) console.log(`${MARKS[level]} ${text.replaceAll('\n', '\n  ')}`);
  console.log(`\n${verdictOn(findings)}`);
  if (findings.some(isFailure)) process.exitCode = EXIT.failed;
}
