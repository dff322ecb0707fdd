import { expect, test } from 'vitest';
import { createMasker } from '../../src/secrets/mask.ts';
import { BATCHES, filledForms, isVisible, readForms } from './forms.ts';

const mask = createMasker([]);
const SEEDS = 20;

test.each(BATCHES)('forms/secrets%s.txt: at least 95 in 100 samples are masked', async (batch) => {
  const samples = Array.from({ length: SEEDS }, (_, seed) => filledForms(`secrets${batch}`, seed)).flat();
  let missed = 0;
  for (const { file, text, secrets } of samples) {
    const served = (await mask(file, text)).text;
    if (secrets.some((secret) => isVisible(secret, served))) missed++;
  }
  expect(missed / samples.length).toBeLessThanOrEqual(0.05);
});

test('no look-alike is altered', async () => {
  const altered = [];
  for (const { file, text } of BATCHES.flatMap((batch) => readForms(`harmless${batch}`))) {
    if ((await mask(file, text)).text !== text) altered.push(text);
  }
  expect(altered).toEqual([]);
});
