import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { IndexReader } from '../../src/store/index-reader.ts';
import { newManifest } from '../../src/store/index-writer.ts';
import { locateIndex } from '../../src/store/location.ts';
import { manifestText } from '../../src/store/manifest-file.ts';
import { PagedFile, writePagedFile } from '../../src/store/paged-file.ts';
import { Shard } from '../../src/store/shard.ts';
import { ShardCopier } from '../../src/store/shard-copier.ts';
import { joinParts, locateParts, packDetails } from '../../src/store/shard-format.ts';
import { ShardWriter, writeShard } from '../../src/store/shard-writer.ts';
import { sandbox } from '../support/sandbox.ts';

const PROJECTS = {
  'en/guide.md': '# Refunds\n\nA refund takes five days. The Japanese for it is 返金.\n',
  'en/refund.ts': '// 返金はカードに戻す\n',
  'ja/LICENSE': 'MIT\n',
  'ja/guide.md': '# 返金\n\n返金には五日かかります。\n',
};
const built = () => sandbox(PROJECTS).build('en', 'ja');
const readerOf = (box) => new IndexReader(locateIndex(box.path('index.json')));
const rewrite = (box, changes) => box.write({ 'index.json': manifestText({ ...box.manifest(), ...changes }) });

function shardOf(folder, files) {
  const writer = new ShardWriter();
  for (const { path, stamp = [5, 1, 2], leftOut } of files) {
    const details = packDetails({ outline: [], masked: [], leftOut });
    writer.addFile({ path, stamp, traits: 0, text: Buffer.from('word\n'), details });
    writer.addPassage(5, 1, 1);
  }
  return writeShard(folder, writer.finish());
}

test('parts and keys that a later release adds are ignored', () => {
  const box = built();
  const before = box.search('refund').hits;
  const [entry] = box.manifest().shards;
  const path = box.path('index.shards', entry.name);
  const file = new PagedFile(path, entry);
  const parts = [...locateParts(file, entry.version)].map(([tag, place]) => [tag, file.read(...place)]);
  file.close();
  rmSync(path);
  const seal = writePagedFile(path, joinParts({ later: Buffer.from('odd'), ...Object.fromEntries(parts.reverse()) }));
  rewrite(box, { later: true, shards: [{ ...entry, ...seal, later: true }] });
  expect(before).not.toEqual([]);
  expect(box.search('refund').hits).toEqual(before);
});

test('an index with settings of a later release is served, and a build that would lose them is refused', () => {
  const box = rewrite(built(), { oldestWriter: 999 });
  const before = box.indexBytes();
  expect(box.read('ja/LICENSE').text).toBe('MIT');
  expect(box.run('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('Upgrade project-index') });
  expect(box.indexBytes().equals(before)).toBe(true);
  expect(box.build('en', '--replace').manifest().projectNames).toEqual(['en']);
});

test.each([{ version: 999, shards: 'elsewhere' }, { tokenizer: 'later' }])('%o asks for an upgrade', (changes) => {
  const { status, stderr } = rewrite(built(), changes).run('search', 'refund');
  expect(status).toBe(1);
  expect(stderr).toContain('Upgrade project-index');
  expect(stderr).not.toContain('damaged');
});

test('the tool list needs only the head of the manifest', async () => {
  const box = built();
  const summaries = [
    { name: 'en', japaneseDocs: false },
    { name: 'ja', japaneseDocs: true },
  ];
  const json = readFileSync(box.path('index.json'), 'utf8');
  box.write({ 'index.json': JSON.stringify(JSON.parse(json)) });
  expect(readerOf(box).summaries()).toMatchObject(summaries);

  box.write({ 'index.json': json.slice(0, json.indexOf('"root"')) });
  expect(readerOf(box).summaries()).toEqual(summaries);
  const server = await box.connect('--project', 'ja');
  expect(server.client.getInstructions()).toMatch(/\(ja\b/);
  expect(await server.refusal('read_file', { path: 'ja/LICENSE' })).toContain('cut short');
});

test('blob ids and optional details are stored, and copied with their file', () => {
  const { dir } = sandbox();
  const files = [
    { path: 'p/a', stamp: [5, 0, 0, 'a'.repeat(40)] },
    { path: 'p/b', stamp: [5, 1.25, 2.5], leftOut: [{ line: 1, kind: 'picture', count: 2 }] },
    { path: 'p/c', stamp: [5, 0, 0, 'c'.repeat(64)] },
  ];
  const copier = new ShardCopier(Shard.onDisk(dir, shardOf(dir, files)));
  const writer = new ShardWriter();
  for (const [slot, { path }] of files.entries()) copier.copy(slot, path, writer, copier.shard.stamp(slot));
  const copy = Shard.onDisk(dir, writeShard(dir, writer.finish()));
  const stored = files.map(({ path }, slot) => ({
    path,
    stamp: copy.stamp(slot),
    leftOut: copy.details(slot).leftOut,
  }));
  for (const { file } of [copy, copier.shard]) file.close();
  expect(stored).toEqual(files);
});

test('a version is numbered after the others, and is in no list or search', () => {
  const box = built();
  const { projects, shards } = box.manifest();
  const folder = box.path('index.shards');
  const hiddenProjects = [{ ...projects[0], name: 'en@v1', parent: 'en', kind: 'version', files: ['old.md'] }];
  shards.push(shardOf(folder, [{ path: 'en@v1/old.md' }]));
  box.write({ 'index.json': manifestText(newManifest({ projects, hiddenProjects, shards }, folder)) });

  const reader = readerOf(box);
  expect(reader.summaries().map(({ name }) => name)).toEqual(['en', 'ja']);
  const snapshot = reader.current();
  const { path, shard, slot } = snapshot.file(snapshot.pastTrees[0].firstFile);
  expect([path, shard.text(slot)]).toEqual(['en@v1/old.md', 'word\n']);
  snapshot.close();
  expect(box.search('word', '--mode', 'exact').hits).toEqual([]);
});
