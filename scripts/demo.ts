/** `npm run demo -- [DIR [QUESTION]]`: indexes a folder into a temporary index, and asks the real stdio server. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const inClone = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const [folder, ...words] = process.argv.slice(2);
const folders = folder === undefined ? [inClone('fixtures/billing'), inClone('fixtures/shop')] : [folder];
const query = words.join(' ') || (folder === undefined ? '請求書はいつ発行されますか' : 'how to get started');
const scratch = mkdtempSync(join(tmpdir(), 'project-index-demo-'));

function run(args: string[], input = ''): string {
  const { status, stdout } = spawnSync(
    process.execPath,
    [inClone('dist/cli.js'), ...args, '--index', join(scratch, 'index.json')],
    {
      cwd: process.env.INIT_CWD,
      input,
      stdio: ['pipe', 'pipe', 'inherit'],
      encoding: 'utf8',
    },
  );
  process.exitCode ||= status ?? 1;
  return stdout;
}

try {
  // The summary, less its lines about an index that is about to go.
  console.log(run(['build', ...folders]).split(/^Wrote /m)[0]);
  if (!process.exitCode) {
    const request = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'search_files', arguments: { query, limit: 3 } },
    });
    const reply: { result: { content: { text: string }[] } } = JSON.parse(run(['serve'], request));
    console.log(`> ${request}\n\n${reply.result.content[0].text}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
