import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const FOLDER = fileURLToPath(new URL('../../.cache/corpora/lookups', import.meta.url));

/** Two families of packages that use one another. */
const PACKAGES = `express@4.21.2 body-parser@1.20.3 raw-body@2.5.2 http-errors@2.0.0 send@0.19.0 serve-static@1.16.2
  finalhandler@1.3.1 on-finished@2.4.1 cookie@0.7.1 qs@6.13.0 fastify@4.28.1 avvio@8.4.0 find-my-way@8.2.2
  light-my-request@5.14.0 fastify-plugin@4.5.1`.split(/\s+/);

/** Unpacks each from npm, once, and returns their folders. */
export function fetchPackages(): string[] {
  mkdirSync(FOLDER, { recursive: true });
  return PACKAGES.map((spec) => {
    const folder = join(FOLDER, spec.split('@')[0]);
    if (existsSync(join(folder, 'package.json'))) return folder;
    const archive = execFileSync('npm', ['pack', '--silent', spec], { cwd: FOLDER, encoding: 'utf8' }).trim();
    mkdirSync(folder, { recursive: true });
    execFileSync('tar', ['-xzf', archive, '--strip-components=1', '-C', folder], { cwd: FOLDER });
    rmSync(join(FOLDER, archive));
    return folder;
  });
}
