import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admitCommitTree } from '../../src/gate/admit-commit-tree.ts';
import { admitCommits, listCommits, unservedFiles } from '../../src/gate/admit-commits.ts';
import { listProject } from '../../src/gate/list-project.ts';
import { WithheldPaths } from '../../src/gate/withheld-paths.ts';
import { buildInMemory } from '../../src/indexer/build-in-memory.ts';
import { planTree, recordAfter } from '../../src/indexer/tree-plan.ts';
import { Repository } from '../../src/sources/git/repository.ts';
import { byPath } from '../../src/sources/source.ts';
import { locateIndex } from '../../src/store/location.ts';
import { readManifest } from '../../src/store/manifest-file.ts';
import { MemoryTree, Snapshot } from '../../src/store/snapshot.ts';
import { IndexAccess } from '../../src/tools/index-access.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { readTool, searchTool } from '../../src/tools/tools.ts';
import { sandbox } from '../support/sandbox.ts';

const PATHS = ['README.md', 'docs/refund.md', 'src/invoice.ts', 'src/db.ini', 'test/invoice.test.ts'];
const ALWAYS = {
  'p/docs/keep.md': '# Refund\n\n請求書を発行する。\n',
  'p/src/keep.ts': 'issueInvoice();\n',
  'p/a.dat': '\0',
};
const line = fc.constantFrom(
  '# Refund',
  'A refund is approved.',
  'export function issueInvoice() {}',
  'issueInvoice(refund);',
  '請求書を発行する。',
  'password = Xk9mQ2vLp7Zr',
  '',
);
const files = fc.dictionary(
  fc.constantFrom(...PATHS.map((path) => `p/${path}`)),
  fc.array(line, { minLength: 1, maxLength: 80, size: 'max' }).map((lines) => lines.join('\n')),
  { minKeys: 3 },
);

async function buildTree(spec, listed, paths = undefined) {
  const whole = planTree(spec, listed);
  const plan = { ...whole, files: whole.files.filter(({ path }) => paths?.has(path) ?? true) };
  const { content, refused } = await buildInMemory(plan.files);
  const refusals = new Map(refused.map(([index, refusal]) => [plan.files[index], refusal]));
  return { record: recordAfter(plan, refusals), shards: content ? [content] : [] };
}

/** Builds the three trees of a manifest again, and passes them on as a worker thread would. */
async function rebuildTree(location, { projects: [project], hiddenProjects: [version, history] }) {
  const { rules } = version;
  const withheld = await WithheldPaths.open(new Repository(project.root, []), { rules, versions: [version.commit] });
  const ref = { name: version.ref, commit: version.commit };
  const ofVersion = await admitCommitTree(withheld.repository, ref, await withheld.filterSince([ref.commit]), '');
  const { commits: listed } = await listCommits(withheld.repository, [[history.commit]], 9);
  const filter = await withheld.filterSince([listed.at(-1).id]);
  const { commits, skipped } = await admitCommits(withheld, listed, filter, unservedFiles([project, version]));
  const named = commits.map((commit) => ({ path: commit.id.slice(0, 9), commit })).sort(byPath);
  const { realRoot, admitted, commit, log } = history;
  const facts = { realRoot, admitted, commit, ref: history.ref };
  const past = (tree) => ({ ...tree, past: { parent: 'p', kind: tree.kind } });
  const listing = await listProject(project, undefined, { location });
  expect(listing.files.map(({ path }) => path)).toContain('later.md');
  const trees = [
    await buildTree(project, { kind: 'files', listing }, new Set([...project.files, 'a.dat'])),
    await buildTree(past(version), { kind: 'files', listing: ofVersion }),
    await buildTree(past(history), { kind: 'commits', commits: named, skipped, facts, log }),
  ];
  return trees.map((tree, at) => {
    tree.record.builtAt = [project, version, history][at].builtAt;
    return new MemoryTree(structuredClone(tree, { transfer: tree.shards.map(({ bytes }) => bytes.buffer) }));
  });
}

async function answersOf(snapshot, commit) {
  const reader = { summaries: () => snapshot.projects, use: (work) => work(snapshot) };
  const access = new IndexAccess(new ServedIndex(reader));
  const answers = {};
  const ask = async (tool, args) => {
    answers[JSON.stringify(args)] = await tool.run(access, args).then(({ text }) => text, String);
  };
  for (const path of [undefined, 'p/src', 'p@v1', 'p@history']) {
    for (const query of ['how is a refund approved', '請求書の発行', 'refnud']) await ask(searchTool, { query, path });
    for (const mode of ['exact', 'regex', 'usages']) await ask(searchTool, { query: 'issueInvoice', mode, path });
    await ask(searchTool, { query: 'refund', kind: 'docs', offset: 1, path });
  }
  for (const tree of ['p', 'p@v1', 'p@v1..']) {
    for (const path of ['', 'src', 'a.dat', 'later.md', ...PATHS]) await ask(readTool, { path: `${tree}/${path}` });
    for (const section of ['Refund', ':outline', ':history'])
      await ask(readTool, { path: `${tree}/docs/keep.md`, section });
    await ask(readTool, { path: `${tree}/docs/keep.md:3-3` });
  }
  for (const path of ['', 'p@history', `p@history/${commit}`]) await ask(readTool, { path });
  return answers;
}

test.each(fc.sample(fc.tuple(files, files), { seed: 23, numRuns: 2 }))(
  'trees in memory answer as stored ones do, alone or beside them (%#)',
  async (first, second) => {
    const box = sandbox({ ...ALWAYS, ...first });
    const commit = (message) => {
      box.git('p', 'add', '-A');
      box.git('p', 'commit', '-m', message);
    };
    box.git('p', 'init');
    commit('Approve a refund');
    box.git('p', 'tag', 'v1');
    box.write({ ...second, 'p/src/keep.ts': 'issueInvoice(refund);\n' });
    commit('Call issueInvoice');
    box.build('p', '--versions', 'v1', '--history', '9').write({ 'p/later.md': 'refund' });
    box.git('p', 'add', '-A');

    const location = locateIndex(box.path('index.json'));
    const manifest = readManifest(location);
    const before = box.indexBytes();
    const [project, ...past] = await rebuildTree(location, manifest);
    expect(box.indexBytes().equals(before)).toBe(true);

    const open = (changes) => Snapshot.open({ ...manifest, ...changes }, location.shards);
    const stored = open({});
    const projectOnly = open({ hiddenProjects: [], shards: manifest.shards.slice(0, 1) });
    const nothing = open({ projects: [], hiddenProjects: [], shards: [] });
    const [id] = manifest.hiddenProjects[1].files;
    const expected = await answersOf(stored, id);
    expect(expected['{"path":"p@v1../src"}']).toContain('keep.ts');
    expect(expected['{"query":"issueInvoice","mode":"exact","path":"p@history"}']).toContain('Call issueInvoice');
    expect(await answersOf(projectOnly.mount(past), id)).toEqual(expected);
    const inMemory = nothing.mount([project, ...past]);
    expect(await answersOf(inMemory, id)).toEqual(expected);
    expect(inMemory.projects[0].japaneseDocs).toBe(stored.projects[0].japaneseDocs);
    for (const snapshot of [stored, projectOnly]) snapshot.close();
  },
);
