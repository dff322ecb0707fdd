import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const SAMPLES = new URL('samples/', import.meta.url);

/** A sample is a small project: each file follows a line `=== PATH`, and the expected list follows `=== routes`. */
function readSample(file) {
  const parts = readFileSync(new URL(file, SAMPLES), 'utf8')
    .replaceAll('\r', '')
    .split(/^=== (.*)\n/m);
  const files = Object.fromEntries(parts.flatMap((part, at) => (at % 2 === 1 ? [[part, parts[at + 1]]] : [])));
  const { routes, ...sources } = files;
  return { name: file.replace('.txt', ''), sources, routes: routes.trim().split('\n') };
}

test("each framework's sample has exactly its routes", async () => {
  const samples = readdirSync(SAMPLES).map(readSample);
  const box = sandbox();
  for (const { name, sources } of samples) {
    box.write(Object.fromEntries(Object.entries(sources).map(([path, text]) => [`${name}/${path}`, text])));
  }
  box.build(...samples.map(({ name }) => name));
  for (const { name, routes } of samples) {
    const { text } = box.read(name, '--section', ':routes');
    expect.soft(text.replace(/ {2}\S+:\d+/g, '').split('\n'), name).toEqual(routes);
  }
});
