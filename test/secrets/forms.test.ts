import { expect, test } from 'vitest';
import { createMasker } from '../../src/secrets/mask.ts';
import { filledForms, isVisible } from './forms.ts';

const mask = createMasker([]);
const SEEDS = 20;

test.each(['secrets'])('at least 95%% of the values in forms/%s.txt are masked', async (name) => {
  const samples = Array.from({ length: SEEDS }, (_, seed) => filledForms(name, seed)).flat();
  let missed = 0;
  for (const { file, text, secrets } of samples) {
    const served = (await mask(file, text)).text;
    if (secrets.some((secret) => isVisible(secret, served))) missed++;
  }
  expect(missed / samples.length).toBeLessThan(0.05);
});
