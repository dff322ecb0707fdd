import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { expect, test } from 'vitest';
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { lint } from '../../src/gate/secrets/secretlint.ts';
import { drawer, madeUpSecrets } from './made-up.ts';

const mask = createMasker([]);
const samples = madeUpSecrets();
const draw = drawer(1);

/** The rules that read more than one token, and the kind of made-up secret that shows our own rule in their place. */
const REPLACED = {
  basicauth: 'password-url',
  'database-connection-string': 'password-url',
  gcp: 'private-key',
  privatekey: 'private-key',
};
const names = rules
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', ''));

/** The made-up secrets, alone, and the rules of secretlint that know each. */
const tokens = [];
for (const token of [...samples.map(({ secret }) => secret), `SG.${draw(22)}.${draw(43)}`]) {
  tokens.push({ token, rules: (await lint(token)).map(({ rule }) => rule) });
}

// A rule that an upgrade adds fails here until made-up.ts has a token for it, and the prefix list lets that through.
test.each(names.filter((name) => !(name in REPLACED)))(
  "the prefix list triggers secretlint's rule %s",
  async (name) => {
    const known = tokens.filter(({ rules }) => rules.includes(name));
    expect(known).not.toEqual([]);
    for (const { token } of known) expect((await mask('a.txt', token)).text).toBe('[MASKED]');
  },
);

test.each(Object.entries(REPLACED))("secretlint's rule %s has one of ours in its place", async (name, kind) => {
  expect(names).toContain(name);
  const { file, text, secret } = samples.find((sample) => sample.kind === kind);
  expect((await mask(file, text)).text).not.toContain(secret);
});
