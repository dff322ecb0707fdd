/** Usages in TypeScript. Each line of the sample says in a comment what it is to its query. */
import { afterAll, expect, test } from 'vitest';
import { placesIn, searchPages } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

const FILES = {
  'shop/package.json': JSON.stringify({ imports: { '#lib/*': { types: './none.d.ts', default: './dist/*.js' } } }),
  'shop/src/store.ts': `export class Store {
  set(key: string, value: number, note?: string) {} // sure
}
export class Flag {
  set(on: boolean, why: string) {} // other
}`,
  'shop/src/imports.ts': `import { Flag, Store } from '#lib/store';
new Store().set('a', 1); // sure
new Flag().set(true, ''); // other`,
  'shop/src/syntax.ts': `import { Flag } from './store';
interface Box<in out T, out U> { item: T }
class Dial {
  set level(to: number) {} // other
}
new Flag().set(true, ''); // other`,
  'shop/src/shapes.ts': `interface Setter { (key: string, value: number): void }
interface Range { from: number }
type Choice = string | Range | Range[];
let data: { set: Choice }; // other
let callable: { set: Setter }; // unsure
let either: { set: string | Setter }; // unsure`,
  'shop/src/calls.ts': `export function run(thing: any, both: [string, number]) {
  thing.set('a'); // other
  thing.set('a', 1); // unsure
  thing.set('a', 1, '', 'passed to an interface'); // unsure
  thing.set(...both); // unsure
}`,
  'shop/src/loose.js': `export const run = (thing) => thing.set('a'); // unsure`,
  'shop/src/lists.ts': `import { Store } from './store';
export function run(names: string[], stores: Generator<Store, void, undefined>) {
  names.map(() => new Store()).forEach((each) => each.set('a', 1)); // sure
  for (const each of stores) each.set('a', 1); // sure
  names.join().set('a', 1); // other
}`,
};

const box = new Sandbox().write(FILES);
afterAll(() => box.dispose());

const placesMarked = (word) =>
  Object.entries(FILES)
    .flatMap(([path, text]) =>
      text.split('\n').flatMap((line, at) => (line.endsWith(`// ${word}`) ? [`${path}:${at + 1}`] : [])),
    )
    .sort();

test('subpath imports, keywords, data fields, missing arguments and lists are told apart', async () => {
  const server = await box.build('shop').connect();
  const [first, ...later] = await searchPages(server, 'Store.set', { mode: 'usages' });
  const [sure, unsure] = first.text.split(/^\[unsure: .*\n/m);
  expect(placesIn(sure).sort()).toEqual(placesMarked('sure'));
  expect(placesIn(unsure).sort()).toEqual(placesMarked('unsure'));
  expect(later.flatMap(({ text }) => placesIn(text)).sort()).toEqual(placesMarked('other'));
});
