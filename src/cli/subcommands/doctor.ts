import { EXIT } from '../../app/failure.ts';
import { isFailure } from '../../app/finding.ts';
import { loadConfiguration } from '../../app/settings/load.ts';
import { words } from '../../app/words.ts';
import { examine, verdictOn } from '../doctor/examine.ts';

const MARKS = { success: '✓', warn: '!', error: '✗' };

export async function doctor(): Promise<void> {
  const configuration = loadConfiguration();
  console.log(words.doctor.checking);
  const findings = await examine(configuration);
  for (const { level, text } of findings) console.log(`${MARKS[level]} ${text.replaceAll('\n', '\n  ')}`);
  console.log(`\n${verdictOn(findings)}`);
  if (findings.some(isFailure)) process.exitCode = EXIT.failed;
}
