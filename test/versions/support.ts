import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

/**
 * Adds commits to a repository, which it makes if need be, and checks `main` out. A commit has `files` (null deletes
 * one, and `{ mode, data }` gives git's mode), and may have a `message`, `branch`, `from`, `merge` and `tag`. `from`
 * and `merge` are the indexes of earlier commits.
 */
export function importHistory(box, folder, commits) {
  mkdirSync(box.path(folder), { recursive: true });
  box.git(folder, 'init', '-q', '-b', 'main');
  const data = (content) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
  const stream = commits.flatMap(({ files = {}, message = 'Change', branch = 'main', from, merge, tag }, at) => [
    `commit refs/heads/${branch}\nmark :${at + 1}\n`,
    `committer Aki Sato <aki@corp.example> ${1_700_000_000 + at * 86_400} +0000\n`,
    ...data(message),
    from === undefined ? '' : `from :${from + 1}\n`,
    merge === undefined ? '' : `merge :${merge + 1}\n`,
    ...Object.entries(files).flatMap(([path, file]) => {
      if (file === null) return `D ${path}\n`;
      if (file.mode === '160000') return `M 160000 ${'1'.repeat(40)} ${path}\n`;
      return [`M ${file.mode ?? '100644'} inline ${path}\n`, ...data(file.data ?? file)];
    }),
    tag ? `reset refs/tags/${tag}\nfrom :${at + 1}\n` : '',
  ]);
  const input = Buffer.concat(stream.map((piece) => Buffer.from(piece)));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: box.path(folder), env: box.env, input });
  box.git(folder, 'reset', '-q', '--hard');
  return box;
}

export const RELEASES = [
  {
    message: 'Start',
    files: { 'README.md': '# Plug\n', 'lib/fee.ex': 'fee = 5.99\n', 'lib/old.ex': 'walrus\n' },
    tag: 'v1.0',
  },
  { message: 'Raise the fee\n\nThe carrier charges more for parcels.', files: { 'lib/fee.ex': 'fee = 8.99\n' } },
  { message: 'Replace the old module', files: { 'lib/old.ex': null, 'docs/new.md': 'narwhal\n' }, tag: 'v1.1' },
  { message: 'Backport', branch: 'release/1', from: 0, files: { 'README.md': '# Plug 1\n' } },
  { message: 'Describe the fee', files: { 'README.md': '# Plug\n\nA fee applies.\n' } },
];

/** The lines of a reply between its heading and its remarks, over all its pages. */
export async function allLines(server, path, rest = {}) {
  const lines = [];
  for (let start_line = 1; start_line; ) {
    const reply = await server.read(path, { ...rest, start_line });
    const [heading, ...body] = reply.split('\n');
    const [, first, last] = /:(\d+)-(\d+) of \d+/.exec(heading);
    lines.push(...body.slice(0, last - first + 1));
    start_line = Number(/\[more: start_line=(\d+)\]$/.exec(reply)?.[1]);
  }
  return lines;
}
