import { cpSync } from 'node:fs';
import { grid, xlsx } from '../documents/build-files.ts';
import { send } from '../http/support.ts';
import { printed, start } from '../support/processes.ts';
import { CLI, FIXTURES, Sandbox } from '../support/sandbox.ts';

export const CONFIG = ['--config', 'project-index.config.json'];
export const WORKBOOK = 'billing/docs/請求システム仕様書.xlsx';
export const PASSWORD = ['q7Rw2x', 'Zp9Lk4Vb'].join('');

const fees = (wire) => xlsx({ rows: grid('Way,Fee', 'Card,free', `Wire,${wire}`) });

/** The sample projects, of which `billing` has a tag, a remote and things to withhold, and `shop` depends on it. */
export function sampleEstate(files = {}, settings = {}) {
  const box = new Sandbox();
  for (const [at, name] of ['billing', 'shop'].entries()) cpSync(FIXTURES[at], box.path(name), { recursive: true });
  box.write({
    'billing/package.json': '{ "name": "@example/billing", "version": "1.0.0" }\n',
    'billing/src/limits.ts': 'export const MAX_LINES = 100;\nexport const CURRENCY = "JPY";\n',
    'billing/docs/fees.xlsx': fees('330 yen'),
    'billing/hr/salaries.md': '# Salaries\n\nwalrus\n',
    'billing/app.properties': `db.password=${PASSWORD}\n`,
    'shop/package.json': '{ "name": "shop", "dependencies": { "@example/billing": "1.0.0" } }\n',
  });
  box.commit('billing').git('billing', 'tag', 'v1.0.0');
  box.git('billing', 'remote', 'add', 'origin', `https://robot:${PASSWORD}@git.example.com/team/billing.git`);
  box.write({
    'billing/src/limits.ts': 'export const MAX_LINES = 250;\nexport const CURRENCY = "JPY";\n',
    'billing/docs/fees.xlsx': fees('440 yen'),
    ...files,
  });
  box.git('billing', 'add', '-A');
  box.git('billing', 'commit', '-q', '-m', 'Raise the <b>limits</b> <img src=x onerror=alert(1)>');
  const projects = { billing: { root: 'billing', history: 'all', exclude: ['hr'] }, shop: { root: 'shop' } };
  return box.config(projects, settings).build(...CONFIG);
}

/** Starts `browse` on a free port. The caller stops it. */
export async function startBrowse(box, args = ['--no-open'], env = {}, cli = CLI) {
  const command = start(box, ['browse', '--port', '0', ...args], { env: { ...box.env, ...env }, cli });
  const [address] = await printed(command, 'stdout', /\S+(?=\n)/);
  const { origin, searchParams } = new URL(address);
  return { address, origin, secret: searchParams.get('secret'), stop: () => command.child.kill() && command.exited };
}

/** Asks as the page does. */
export async function ask(origin, token, name, given = {}, headers = {}) {
  const all = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }), ...headers };
  const { status, body } = await send(`${origin}/api/${name}`, {
    method: 'POST',
    headers: all,
    body: JSON.stringify(given),
  });
  return { status, body, json: JSON.parse(body) };
}
