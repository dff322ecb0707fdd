/** The syntaxes that manifests are written in: JSON, TOML, XML, indented lines and references to properties. */
import { SaxesParser } from 'saxes';
import { parse as parseTomlText, TomlError } from 'smol-toml';
import { MalformedManifest, type ManifestText } from './manifest-files.ts';
import type { SourceLine } from './model.ts';

type JsonTable = Record<string, unknown>;

// A manifest may hold a value of any type anywhere. One of the wrong type counts as absent.

export function asTable(value: unknown): JsonTable {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonTable) : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function entriesIn(value: unknown): [key: string, value: unknown][] {
  return Object.entries(asTable(value));
}

export function parseJson({ text }: ManifestText): JsonTable {
  try {
    return asTable(JSON.parse(text));
  } catch (error) {
    throw error instanceof SyntaxError ? new MalformedManifest('it is not valid JSON') : error;
  }
}

export function parseToml({ text }: ManifestText): JsonTable {
  try {
    return parseTomlText(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw error instanceof TomlError ? new MalformedManifest(`it is not valid TOML at line ${error.line}`) : error;
  }
}

/** Gives the line of a TOML key, or else that of the nearest table around it. */
export function tomlKeyFinder(file: ManifestText): (...steps: string[]) => SourceLine {
  const lines = new Map<string, SourceLine>();
  const bare = (key: string): string => key.replace(/["'\s]/g, '');
  let table = '';
  for (const { groups, stated } of file.matches(/^[ \t]*(?:\[\[?([^\]\n]+)\]|([\w"'][\w"'. -]*)=)/gm)) {
    const [header, key = ''] = groups;
    if (header) table = bare(header);
    for (const path of header ? [table] : [`${table}.${bare(key)}`, `${table}.${bare(key).split('.')[0]}`]) {
      if (!lines.has(path)) lines.set(path, stated);
    }
  }
  return (...steps) =>
    steps.map((_, at) => lines.get(bare(steps.slice(0, at + 1).join('.')))).findLast(Boolean) ?? file.at(1);
}

export interface XmlNode {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlNode[];
  text: string;
  stated: SourceLine;
}

/** Returns the root element. */
export function parseXmlManifest(file: ManifestText): XmlNode {
  const open: XmlNode[] = [{ name: '', attributes: {}, children: [], text: '', stated: file.at(1) }];
  const parser = new SaxesParser({ xmlns: false });
  const addText = (text: string): void => {
    open[open.length - 1].text += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', ({ name, attributes }) => {
    const node = { name, attributes, children: [], text: '', stated: file.at(parser.line) };
    open[open.length - 1].children.push(node);
    open.push(node);
  });
  parser.on('closetag', () => {
    const node = open.pop();
    if (node) node.text = node.text.trim();
  });
  parser.on('error', ({ message }) => {
    // Maven accepts HTML's entities, which authors use in their names.
    if (!message.includes('undefined entity'))
      throw new MalformedManifest(`it is not valid XML at line ${parser.line}`);
  });
  parser.write(file.text).close();
  return open[0].children[0];
}

/** All the elements at the end of a path of names. */
export function elementsAt(node: XmlNode, ...path: string[]): XmlNode[] {
  return path.reduce(
    (nodes, step) => nodes.flatMap(({ children }) => children.filter(({ name }) => name === step)),
    [node],
  );
}

export function textAt(node: XmlNode, ...path: string[]): string | undefined {
  return elementsAt(node, ...path).at(0)?.text;
}

/** A line, with the lines that are indented under it. */
export interface IndentedLine {
  text: string;
  children: IndentedLine[];
  stated: SourceLine;
}

/**
 * For the lock files of Yarn, pnpm and Bundler. Programs write them with one entry a line, so they need no YAML parser,
 * which would be far slower and could read only some of them.
 */
export function parseIndented(file: ManifestText): IndentedLine[] {
  const top: IndentedLine[] = [];
  const open = [{ indent: -1, children: top }];
  for (const [at, line] of file.text.split('\n').entries()) {
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === '#') continue;
    while (open[open.length - 1].indent >= indent) open.pop();
    const children: IndentedLine[] = [];
    open[open.length - 1].children.push({ text: line.trim(), children, stated: file.at(at + 1) });
    open.push({ indent, children });
  }
  return top;
}

/** A value, with the line that gives it. */
export interface StatedValue {
  text: string;
  stated: SourceLine;
}

/** These end properties that refer to themselves, or that multiply. */
const EXPANSION_LIMITS = { steps: 30, characters: 1000 };

/**
 * Replaces references to properties, as far as they are known. The name is the pattern's first group that matched. The
 * result is stated where the last property that went into it is.
 */
export function expandProperties(
  value: StatedValue,
  reference: RegExp,
  lookUp: (name: string) => StatedValue | undefined,
): StatedValue {
  let { text, stated } = value;
  for (let step = 0; step < EXPANSION_LIMITS.steps && text.length < EXPANSION_LIMITS.characters; step++) {
    const match = reference.exec(text);
    const property = match && lookUp(match.slice(1).find(Boolean) ?? '');
    if (!match || !property) break;
    text = text.slice(0, match.index) + property.text + text.slice(match.index + match[0].length);
    stated = property.stated;
  }
  return { text, stated };
}
