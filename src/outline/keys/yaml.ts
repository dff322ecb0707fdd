import type { Section } from '../../text/section.ts';
import { clippedLines } from '../prose/headings.ts';
import { type Key, MAX_KEY_DEPTH, selectKeys } from './select-keys.ts';

const KEY = /^(?:"([^"]*)"|'([^']*)'|([^\s"'[{|>%?].*?)) ?:(?:\s+(.*))?$/;
/** What may follow a key whose value is a nested block: an anchor, a tag, a comment. */
const NO_VALUE = /^(?:[&!]\S*(?:\s+|$)){0,2}(?:#.*)?$/;

export function yamlOutline(text: string): Section[] {
  const keys: Key[] = [];
  const open: { indent: number; key: Key }[] = [];
  // Lines indented past this belong to a scalar or a list item.
  let opaqueIndent = Number.POSITIVE_INFINITY;
  let commentFirst = 0;

  clippedLines(text).forEach((source, index) => {
    const line = index + 1;
    const content = source.trimStart();
    const indent = source.length - content.length;
    if (content === '' || (content[0] === '#' && indent <= opaqueIndent)) {
      commentFirst = content === '' ? 0 : commentFirst || line;
      return;
    }
    if (indent <= opaqueIndent) {
      // A list, or the bracket that ends one, may sit at the indent of its key.
      const continues = /^(?:-(?:\s|$)|[\]}])/.test(content);
      while (open.length > 0 && open[open.length - 1].indent >= indent + Number(continues)) open.pop();
      const match = continues || open.length === MAX_KEY_DEPTH ? null : KEY.exec(content);
      if (match) {
        const name = match[1] ?? match[2] ?? match[3];
        const key = { name, depth: open.length, first: commentFirst || line, line, last: line };
        keys.push(key);
        open.push({ indent, key });
      }
      const nests = match ? NO_VALUE.test(match[4] ?? '') : content.startsWith('---');
      opaqueIndent = nests ? Number.POSITIVE_INFINITY : indent;
    }
    commentFirst = 0;
    for (const { key } of open) key.last = line;
  });
  return selectKeys(keys);
}
