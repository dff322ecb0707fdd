import { expect, test } from 'vitest';
import { fileTypeOf } from '../../src/text/file-types.ts';
import { parseSearch } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

test.each([
  ['a/B.PY', 'python code'],
  ['config/database.yml.example', 'yaml settings'],
  ['pnpm-lock.yaml', 'yaml data'],
  ['appsettings.Development.json', 'json settings'],
  ['app.properties.stg', 'properties settings'],
  ['Dockerfile.prod', 'other script'],
  ['README.ru', 'text prose'],
  ['readme.py', 'python code'],
  ['_sources/index.rst.txt', 'restructured-text prose'],
  ['requirements-dev.txt', 'other other'],
  ['app/views/top.html', 'html template'],
  ['flow.drawio.png', 'drawio document'],
  ['plan.xlsx.bak', 'other other'],
  ['bin/go', 'other other'],
  ['a.constructor', 'other other'],
])('%s is %s', (path, expected) => {
  const { format, kind } = fileTypeOf(path);
  expect(`${format} ${kind}`).toBe(expected);
});

test('masks, outlines and kinds agree on what a file is', async () => {
  const code = ['a.py', 'a.pyw', 'a.gemspec', 'a.ino', 'Rakefile'];
  const docs = ['a.qmd', 'a.Rmd', 'a.mdc', 'a.mkd'];
  const line = 'password = user_input';
  const server = await sandbox({
    ...Object.fromEntries([...code, 'a.ini'].map((name) => [`p/${name}`, `${line}\n`])),
    ...Object.fromEntries(docs.map((name) => [`p/${name}`, `# Walrus\n\nOf ${name}.\n`])),
    'p/install': `#!/usr/bin/env python3\n${line}\ndef walrus():\n    pass\n`,
  })
    .build('p')
    .connect();
  for (const name of [...code, 'install']) expect(await server.read(`p/${name}`), name).toContain(line);
  expect(await server.read('p/a.ini')).toContain('password = [MASKED]');
  const { hits } = parseSearch(await server.search('Walrus', { kind: 'docs', mode: 'exact' }));
  expect(hits.map(({ path, title }) => `${path} ${title}`).sort()).toEqual(
    docs.map((name) => `p/${name} Walrus`).sort(),
  );
});
