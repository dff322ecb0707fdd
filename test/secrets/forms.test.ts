// Holds each form of forms/ to a floor of its own. The forms that fail are listed in known-*.txt, and only those.
import { expect, test } from 'vitest';
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { FORMS, leaksOf, readForms, SETS } from './forms.ts';
import { CHOSEN_SHAPE_COUNT } from './made-up.ts';

const mask = createMasker([]);
const known = (name) => readForms(`${FORMS}/known-${name}.txt`).map(({ line }) => line);
// A drawn value reads like a word or a placeholder now and then.
const MOST_LEAKS_OF_A_FORM = 2;

test('each form is masked with a password of every shape, but for the known misses', async () => {
  const missed = [];
  let [strayLeaks, fillings] = [0, 0];
  for (const form of SETS.flatMap(({ secrets }) => readForms(secrets))) {
    const leaks = await leaksOf(mask, form, CHOSEN_SHAPE_COUNT);
    if (leaks.length > MOST_LEAKS_OF_A_FORM) missed.push(form.line);
    else strayLeaks += leaks.length;
    fillings += CHOSEN_SHAPE_COUNT;
  }
  expect(missed).toEqual(known('misses'));
  // One shape that fails in many forms stays under each form's floor, but not under this one.
  expect(strayLeaks / fillings).toBeLessThan(0.004);
});

test('no look-alike is altered, but for the known ones', async () => {
  const altered = [];
  for (const { line, file, text } of SETS.flatMap(({ harmless }) => readForms(harmless))) {
    if ((await mask(file, text)).text !== text) altered.push(line);
  }
  expect(altered).toEqual(known('damage'));
});
