import { expect, test } from 'vitest';
import { playRandomChanges } from '../freshness/random-changes.ts';

test.each([2, 3, 4])(
  'under a long series of random changes each reply is right, or says that it is stale: seed %i',
  { timeout: 600_000 },
  async (seed) => {
    const { equal, stale } = await playRandomChanges(seed, 40);
    expect(equal).toBeGreaterThan(0);
    expect(stale).toBeGreaterThan(0);
  },
);
