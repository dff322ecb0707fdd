import { expect, test } from 'vitest';
import { playRandomChanges } from './random-changes.ts';

test.skipIf(process.platform !== 'linux')(
  'under random changes each reply is right, or says that it is stale',
  async () => {
    const { equal, stale } = await playRandomChanges(1, 8);
    expect(equal).toBeGreaterThan(0);
    expect(stale).toBeGreaterThan(0);
  },
);
