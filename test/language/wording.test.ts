import { expect, test } from 'vitest';
import { LIMITS, type LimitName } from '../../src/core/limits.ts';
import { listOf, phrase } from '../../src/language/phrasing.ts';
import { languageOfLocale, WORDING } from '../../src/language/wording.ts';

function stringsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsOf) : [];
}

test('every fixed Chinese string is in Chinese', () => {
  expect(stringsOf(WORDING.zh).filter((text) => !/\p{Script=Han}/u.test(text))).toEqual(['PR：']);
});

test.each(['en', 'zh'] as const)('a refusal in %s states the limit that was passed', (language) => {
  for (const limit of Object.keys(LIMITS) as LimitName[]) {
    const sentence = phrase(WORDING[language].refusals, 'code', { code: 'over-limit', limit });
    expect(sentence).toContain(limit === 'attachmentBytes' ? '25 MiB' : String(LIMITS[limit]));
  }
});

test('any Chinese locale gets Chinese, and every other English', () => {
  expect(['zh-CN', 'zh-TW', 'en-GB', 'ja'].map(languageOfLocale)).toEqual(['zh', 'zh', 'en', 'en']);
});

test('a long list says how many it leaves out', () => {
  expect(listOf([...'abcdefghijklmno'])).toBe('a, b, c, d, e, f, g, h, i, j, k, l (+3)');
});
