/** Lists the keys of a JSON, YAML or properties file with their lines, quickly enough for a specification of megabytes. */
import { visit } from 'jsonc-parser';

interface KeyedLine {
  /** The keys around it, then its own. An item of a list is `-`. */
  keys: string[];
  /** Empty unless it is a scalar on the same line. */
  value: string;
  line: number;
}

const YAML_KEY = /^( *)(- +)?("[^"]*"|'[^']*'|[^\s#'"{[].*?) *:(?:\s+(.*))?$/;
const YAML_ITEM = /^( *)- +(.*)/;

const unquoted = (text: string): string => /^(["'])(.*)\1/.exec(text)?.[2] ?? text.replace(/(^|\s)#.*/, '').trim();

/** Keys that are nested deeper than `depth` are left out. */
export function readKeys(path: string, text: string, depth: number): KeyedLine[] {
  if (path.endsWith('.properties')) return propertiesKeys(text);
  return text.trimStart().startsWith('{') ? jsonKeys(text, depth) : yamlKeys(text, depth);
}

function propertiesKeys(text: string): KeyedLine[] {
  return text.split('\n').flatMap((line, at) => {
    const [, key, value] = /^\s*([\w.-]+)\s*[=:](.*)/.exec(line) ?? [];
    return key ? [{ keys: [key], value: value.trim(), line: at + 1 }] : [];
  });
}

function jsonKeys(text: string, depth: number): KeyedLine[] {
  const found: KeyedLine[] = [];
  let open: KeyedLine | undefined;
  visit(text, {
    onObjectBegin(_offset, _length, _line, _column, path) {
      open = undefined;
      return path().length < depth;
    },
    onArrayBegin(_offset, _length, _line, _column, path) {
      open = undefined;
      return path().length < depth;
    },
    onObjectProperty(key, _offset, _length, line, _column, path) {
      open = {
        keys: [...path().map((step) => (typeof step === 'number' ? '-' : step)), key],
        value: '',
        line: line + 1,
      };
      found.push(open);
    },
    onLiteralValue(value) {
      if (open) open.value = String(value);
      open = undefined;
    },
  });
  return found;
}

/** Goes by indentation, so a mapping that is written in braces is one value. */
function yamlKeys(text: string, depth: number): KeyedLine[] {
  const found: KeyedLine[] = [];
  const open: { key: string; indent: number }[] = [];
  // The lines that go on from a scalar are indented more than its key.
  let scalarIndent = Infinity;
  const enter = (key: string, indent: number): void => {
    while (open.length > 0 && open[open.length - 1].indent >= indent) open.pop();
    open.push({ key, indent });
  };
  for (const [at, whole] of text.split('\n').entries()) {
    const line = whole.slice(0, 1000).trimEnd();
    const start = line.search(/\S/);
    if (start < 0 || start > scalarIndent) continue;
    const [, spaces, dash = '', key, rest = ''] = YAML_KEY.exec(line) ?? [];
    const item = key ? undefined : YAML_ITEM.exec(line)?.[2];
    if (!key && item === undefined) continue;
    // A list's dashes may stand level with its key.
    if (dash || item !== undefined) enter('-', start + 0.5);
    if (key) enter(unquoted(key), spaces.length + dash.length);
    const value = unquoted(item ?? rest.replace(/^&\S+\s*/, ''));
    scalarIndent = value ? start + dash.length : Infinity;
    if (open.length <= depth) found.push({ keys: open.map((each) => each.key), value, line: at + 1 });
  }
  return found;
}
