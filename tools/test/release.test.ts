import { expect, it } from '@jest/globals';
import { buildRelease } from '../src/compatibility/release.ts';

it('says what to do if the released commit is not in the history', async () => {
  await expect(buildRelease('0'.repeat(40))).rejects.toThrow(/not in this checkout's history.*git fetch --unshallow/);
});
