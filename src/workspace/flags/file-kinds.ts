import { anyOf, pathsLike } from './patterns.ts';

export const TEST_FOLDER = pathsLike(
  '{,*-,*_}{test,tests,spec,specs,e2e}/',
  '{Test,Tests,__tests__,test-d}/',
  'src/*Test/',
);
const TEST_NAME = pathsLike(
  '{,*.,*-,*_}{test,tests,spec,cy,test-d}.*',
  'test{-,_}*',
  '*{Test,Tests,IT}.{java,kt}',
  'conftest.py',
  '*.bats',
);
const CODE = pathsLike('*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,py,go,rs,rb,java,kt,c,cc,cpp,cxx,sh,bash,bats}');
const TEST_DATA = pathsLike(
  '{fixture,fixtures,mocks}/',
  '__{fixtures,snapshots,mocks}__/',
  'test{,-,_}data/',
  '*.{snap,golden}',
);
const OTHERS_CODE = pathsLike('{node_modules,vendor,third-party,third_party}/');
const NEVER_TESTS = anyOf(OTHERS_CODE, pathsLike('.github/', '*.md'));

export const IN_TESTS = anyOf(TEST_FOLDER, TEST_NAME);

/** Whether a file is there only for tests: a test, a helper, a fixture or a snapshot. */
export function belongsToTests(path: string): boolean {
  if (TEST_DATA.test(path)) return !OTHERS_CODE.test(path);
  return (TEST_FOLDER.test(path) || (TEST_NAME.test(path) && CODE.test(path))) && !NEVER_TESTS.test(path);
}

/** Fixtures and vendored code may look like tests or manifests, but are not the project's. */
export function isProjectsOwn(path: string): boolean {
  return !TEST_DATA.test(path) && !OTHERS_CODE.test(path);
}
