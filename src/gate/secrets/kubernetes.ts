// Finds every value of each Kubernetes Secret, whatever its key.
import type { SecretName } from './secret-names.ts';
import { matchAt, type Span } from './span.ts';
import { isPlaceholder, JUDGED_LENGTH } from './values.ts';

const KIND_IS_SECRET = /(?<=kind"?: ["']?)Secret["']?,?(?: *#.*)?$/my;
const KIND = /^( {0,40})"?kind"?: ["']?(\w+)/gm;
/** `data:` or `stringData:`, and the lines below it that are indented, empty or a template's directive. */
const DATA = /^( {0,40})"?(?:data|stringData)"?:(?: \{)? *\n((?:(?:\1 |\{\{)[^\n]*(?:\n|$)|\n){1,1000})/gm;
/** A line's indent, its key if it has one, and its value. */
const LINE = /^( +)(?=\S)("?[\w.-]+"?:(?: +["']?|$))?([^\s"'|>#][^\n"']*)?.*/dgm;

export function findKubernetesSecrets(text: string, names: readonly SecretName[]): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const name of names) {
    if (name.text !== 'Secret' || name.start < end || !matchAt(KIND_IS_SECRET, text, name.start)) continue;
    const start = Math.max(end, text.lastIndexOf('\n---', name.start));
    const next = text.indexOf('\n---', name.start);
    end = next < 0 ? text.length : next;
    const document = text.slice(start, end);
    const kinds = Array.from(document.matchAll(KIND));
    // Where one document has several objects, data belongs to the kind before it.
    let kind = 0;
    for (const { index, 0: block, 1: indent, 2: entries = '' } of document.matchAll(DATA)) {
      while ((kinds[kind + 1]?.index ?? Infinity) < index) kind++;
      if (kinds[kind]?.[2] !== 'Secret' || kinds[kind]?.[1] !== indent) continue;
      addValues(entries, start + index + block.length - entries.length, spans);
    }
  }
  return spans;
}

/** A value follows its key, or is all the lines that are indented below the key. */
function addValues(entries: string, offset: number, spans: Span[]): void {
  let keyDepth: number | undefined;
  for (const { index, 0: line, 1: indent = '', 2: key, 3: value = '', indices } of entries.matchAll(LINE)) {
    if (key) keyDepth ??= indent.length;
    const isBelowKey = indent.length > (keyDepth ?? Infinity);
    const range = isBelowKey ? [index + indent.length, index + line.length] : key && indices?.[3];
    if (!range) continue;
    const [from = 0, to = 0] = range;
    const head = entries.slice(from, Math.min(to, from + JUDGED_LENGTH));
    // A PEM block keeps its first and last lines, and a file's line whose value is a reference holds no secret.
    if (head.startsWith('-----') || isPlaceholder(key && isBelowKey ? value.slice(0, JUDGED_LENGTH) || head : head))
      continue;
    spans.push({ start: offset + from, end: offset + to, rule: 'kubernetes-secret' });
  }
}
