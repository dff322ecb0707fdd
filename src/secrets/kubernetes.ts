import type { SecretName } from './secret-names.ts';
import { matchAt, type Span } from './span.ts';
import { isPlaceholder, JUDGED_LENGTH } from './values.ts';

const KIND = /(?<=kind"?: ["']?)Secret["']?,?(?: *#.*)?$/my;
/** `data:` or `stringData:`, and the lines that are indented below it. */
const DATA = /^( {0,40})"?(?:data|stringData)"?:(?: \{)? *\n((?:\1 [^\n]*(?:\n|$)){1,1000})/gm;
/** A key and its value. The lines of a block are a whole file, which the other rules read. */
const ENTRY = /^( +)"?[\w.-]+"?: +["']?([^\s"'|>#][^\n"']*)/dgm;

/** Finds every value of each Kubernetes Secret, whatever its key. */
export function findKubernetesSecrets(text: string, names: readonly SecretName[]): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const name of names) {
    if (name.text !== 'Secret' || name.start < end || !matchAt(KIND, text, name.start)) continue;
    const start = Math.max(end, text.lastIndexOf('\n---', name.start));
    const next = text.indexOf('\n---', name.start);
    end = next < 0 ? text.length : next;
    const document = text.slice(start, end);
    const kinds = Array.from(document.matchAll(/^( {0,40})"?kind"?: ["']?(\w+)/gm));
    // Where one document has several objects, data belongs to the kind before it.
    let kind = 0;
    for (const { index, 0: block, 1: indent, 2: entries = '' } of document.matchAll(DATA)) {
      while ((kinds[kind + 1]?.index ?? Infinity) < index) kind++;
      if (kinds[kind]?.[2] !== 'Secret' || kinds[kind]?.[1] !== indent) continue;
      const offset = start + index + block.length - entries.length;
      for (const { 1: depth = '', 2: value = '', indices } of entries.matchAll(ENTRY)) {
        const [from = 0, to = 0] = indices?.[2] ?? [];
        if (depth.length > entries.search(/\S/) || isPlaceholder(value.slice(0, JUDGED_LENGTH))) continue;
        spans.push({ start: offset + from, end: offset + to, rule: 'kubernetes-secret' });
      }
    }
  }
  return spans;
}
