import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';

/** Windows PowerShell 5.1's defaults on a Japanese machine, which PowerShell 7 no longer has. */
const AS_IN_5_1 =
  '$OutputEncoding = [Text.Encoding]::ASCII; [Console]::OutputEncoding = [Text.Encoding]::GetEncoding(932)';

function firstBlockOf(page) {
  return /^```powershell\n(.*?)^```$/ms.exec(readFileSync(join(REPOSITORY, page), 'utf8'))[1];
}

/** Runs a script as if in a clone whose samples are indexed. Its output passes through PowerShell's decoding. */
function powershell(script) {
  const box = sandbox({ 'script.ps1': `${AS_IN_5_1}\n& {\n${script}\n} | Set-Content -Encoding utf8 reply.txt` });
  for (const part of ['dist', 'fixtures']) symlinkSync(join(REPOSITORY, part), box.path(part));
  box.build(...FIXTURES);
  const env = { ...box.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const pwsh = join(REPOSITORY, '.cache/powershell/bin/pwsh');
  const { status, stderr } = spawnSync(pwsh, ['-NoProfile', '-File', 'script.ps1'], {
    cwd: box.dir,
    env,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(readFileSync(box.path('reply.txt'), 'utf8').trim().split('\n').at(-1)).result.content[0].text;
}

test.each(['README.md', 'docs/windows.md'])('the call in %s works under the encodings of 5.1', (page) => {
  expect(powershell(firstBlockOf(page))).toMatch(/^billing\/docs\/invoices\.md:.*請求書の発行/);
});

test('without the encoding lines, the reply names the cure', () => {
  expect(powershell(firstBlockOf('docs/windows.md').replace(/^.*OutputEncoding.*$/gm, ''))).toContain(
    '$OutputEncoding',
  );
});
