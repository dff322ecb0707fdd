import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox, stateOf } from '../support/sandbox.ts';
import { importHistory, RELEASES } from '../versions/support.ts';

const PROGRAM_SETTINGS = `core.fsmonitor core.pager pager.log pager.diff-tree core.askPass core.alternateRefsCommand
  filter.f.clean filter.f.smudge filter.f.process diff.d.textconv diff.d.command diff.external gpg.program
  merge.m.driver remote.origin.uploadpack`.split(/\s+/);
const WRITING_SETTINGS = ['log.showSignature', 'diff.d.cachetextconv', 'core.untrackedCache', 'fetch.writeCommitGraph'];
const HOOKS = ['post-index-change', 'reference-transaction', 'post-checkout', 'pre-auto-gc', 'fsmonitor-watchman'];

/** Every file and folder, with its size and time. */
test('at call time, git runs no hook, filter or diff program, and nothing is written', async () => {
  const attributes = { files: { '.gitattributes': '* filter=f diff=d merge=m\n', 'lib/fee.ex': 'fee = 7\n' } };
  const box = importHistory(sandbox(), 'p', [...RELEASES, attributes]);
  const git = (...args) => box.git('p', ...args).trim();
  // Git would check a signature with `gpg.program`.
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n\n';
  box.write({ signed: `${git('cat-file', 'commit', 'HEAD').replace('\n\n', signature)}\n` });
  const id = git('hash-object', '-t', 'commit', '-w', box.path('signed'));
  git('update-ref', 'HEAD', id);
  box.write({ 'p/lib/fee.ex': 'edited\nfee = 7\n' }).build('p', '--history', 'all');

  const inBox = (name) => box.path(name).replaceAll('\\', '/');
  const program = `#!/bin/sh\necho ran > "${inBox('ran')}"\nexit 1\n`;
  for (const path of ['program', ...HOOKS.map((hook) => `p/.git/hooks/${hook}`)])
    chmodSync(box.write({ [path]: program }).path(path), 0o755);
  for (const key of PROGRAM_SETTINGS) git('config', key, inBox('program'));
  for (const key of WRITING_SETTINGS) git('config', key, 'true');
  box.write({ 'home/.gitconfig': `[trace2]\neventTarget = ${inBox('trace')}\n` });
  Object.assign(box.env, { GIT_TRACE: inBox('trace'), GIT_EXTERNAL_DIFF: inBox('program') });

  const before = stateOf(box.dir);
  const server = await box.connect('--index', 'index.json');
  expect(await server.read('p@v1.0/lib/fee.ex')).toContain('5.99');
  expect(await server.read('p@v1.0...HEAD/lib/fee.ex')).toContain('+fee = 7');
  expect(await server.read(`p@history/${id}`)).toContain('-fee = 8.99');
  expect(await server.read('p/lib/fee.ex', { section: ':history' })).toContain('Raise the fee');
  expect(await server.read('p/lib/fee.ex:2-2', { section: ':history' })).toContain('+fee = 8.99');
  expect(await server.search('8.99', { mode: 'exact', path: 'p@changes' })).toContain('+fee = 8.99');
  expect(await server.search('walrus', { path: 'p@v1.0' })).toContain('old.ex');

  // As options, revisions or pathspecs, these would write a file or find one.
  const output = `--output=${inBox('written')}`;
  const words = [output, `HEAD/${output}`, `history/${output}`, `history/${id}/${output}`, `${output}..HEAD`];
  for (const word of [...words, 'HEAD~1', 'HEAD@{1}', ':/Raise', 'HEAD:lib/fee.ex', 'HEAD/:(top)lib/fee.ex'])
    expect(await server.refusal('read_file', { path: `p@${word}` }), word).not.toContain('fee =');
  for (const place of [output, ':(exclude)docs', ':!docs'])
    expect(await server.search('fee', { mode: 'exact', path: `p@changes/${place}` }), place).toContain('No match');
  expect(await server.search(output, { mode: 'exact', path: 'p@changes' })).toContain('No match');
  expect(stateOf(box.dir)).toEqual(before);
});
