import { READERS } from '../../src/outline/file-outline.ts';

/** Each reader once, with a file that it reads. */
export const readers = [...new Map([...READERS].reverse().map(([file, reader]) => [reader, file]))].map(
  ([read, file]) => ({
    file,
    read,
  }),
);

/** The first way in which an outline breaks the rules that Section states, if any. */
export function violation(sections, text) {
  const lineCount = text.split('\n').length - 1;
  const open = [];
  let previousFirst = 1;
  for (const section of sections) {
    const { name, first, line, last } = section;
    const fault = (what) => `${what}: ${JSON.stringify(section)}`;
    if (name === '' || name.length > 120 || name !== name.trim() || /[\n\r]/.test(name)) return fault('name');
    if (!(previousFirst <= first && first <= line && line <= last && last <= lineCount)) return fault('lines');
    while (open.length > 0 && open.at(-1).last < first) open.pop();
    if (open.length > 0 && open.at(-1).last < last) return fault('overlap');
    open.push(section);
    previousFirst = first;
  }
  return undefined;
}
