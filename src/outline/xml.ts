/** Outlines XML by the elements that carry a name, whatever the vocabulary. */

import { lineFinder } from '../text/lines.ts';
import type { Section } from '../text/section.ts';
import { MAX_EXAMINED, tidyName } from './section-names.ts';

/** The start of a comment, CDATA or an instruction, or a whole tag. No part of it reads past the next `<`. */
const MARKUP =
  /<(?:(!--|!\[CDATA\[|\?)|(\/?)([^\s<>/!"']+)(?=[\s/>])([^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*){0,200})>)/g;
const ENDINGS: Record<string, string> = { '!--': '-->', '![CDATA[': ']]>', '?': '?>' };
const ATTRIBUTE = /\s(?:[\w.-]+:)?([\w.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;

/** The attributes that may name an element, best first. Of two in one row, the one that is written first wins. */
const NAMING_ATTRIBUTES = [
  /^id$/i,
  /^(?:name|namespace|key|path|include)$/i,
  /(?:Name|Id|[-_](?:name|id))$/,
  /^(?:class|type)$/i,
];
/** A group's or a display name does not tell one element from the next. */
const NAMING_CHILD = /^(?!group|display)(?:(?:[\w-]+[-_])?(?:name|id|NAME|ID)|\w*(?:Name|Id))$/;
const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_-]*$/u;
/** Unnamed elements are sections down to this depth below the root, as keys are in JSON. */
const MAX_UNNAMED_DEPTH = 2;
const MAX_DEPTH = 24;

interface ElementName {
  text: string;
  line: number;
  /** `id` and `name` define something. Any `other` name, such as a class or a path, is defined elsewhere. */
  source: 'id' | 'name' | 'other';
}

interface XmlElement extends Omit<Section, 'kind' | 'name'> {
  /** Without its namespace prefix. */
  tag: string;
  attributes: string;
  /** Only the first tag on a line may start a section, so that sections never overlap. */
  startsLine: boolean;
  /** Where the start tag ends. */
  contentStart: number;
  contentLine: number;
  children: XmlElement[];
  /** The content of an element that has no children and that may name its parent. */
  text?: string;
}

/** The top-level elements. An element that is never closed ends with its parent. */
function readElements(text: string): XmlElement[] {
  const roots: XmlElement[] = [];
  const open: XmlElement[] = [];
  const lineAt = lineFinder(text);
  let lastTagLine = 0;
  /** How many open elements lie below MAX_DEPTH. They are only counted. */
  let tooDeep = 0;
  let comment = { first: 0, last: -1 };

  MARKUP.lastIndex = 0;
  for (let match = MARKUP.exec(text); match; match = MARKUP.exec(text)) {
    const [, special, slash, qualifiedTag, attributes] = match;
    const start = lineAt(match.index);
    if (special) {
      const end = text.indexOf(ENDINGS[special], MARKUP.lastIndex);
      if (end === -1) break;
      MARKUP.lastIndex = end;
      if (special === '!--' && start > lastTagLine) {
        comment = { first: comment.last >= start - 1 ? comment.first : start, last: lineAt(end) };
      }
      continue;
    }
    const tag = qualifiedTag.slice(qualifiedTag.indexOf(':') + 1);
    const last = lineAt(MARKUP.lastIndex);
    if (slash && tooDeep > 0) tooDeep--;
    else if (slash) {
      const depth = open.findLastIndex((element) => element.tag === tag);
      for (const element of depth === -1 ? [] : open.splice(depth)) {
        element.last = last;
        if (element.children.length > 0 || !NAMING_CHILD.test(element.tag)) continue;
        element.text = text.slice(element.contentStart, Math.min(match.index, element.contentStart + MAX_EXAMINED));
      }
    } else if (open.length < MAX_DEPTH) {
      const first = comment.last >= start - 1 ? comment.first : start;
      const startsLine = start > lastTagLine;
      const contentStart = MARKUP.lastIndex;
      const element = {
        tag,
        attributes,
        first,
        line: start,
        last,
        startsLine,
        contentStart,
        contentLine: last,
        children: [],
      };
      (open.at(-1)?.children ?? roots).push(element);
      if (!attributes.endsWith('/')) open.push(element);
    } else if (!attributes.endsWith('/')) tooDeep++;
    lastTagLine = last;
    comment.last = -1;
  }
  for (const element of open) element.last = lastTagLine;
  return roots;
}

function nameByAttribute({ attributes, line, contentLine }: XmlElement): ElementName | undefined {
  if (attributes === '') return undefined;
  let best: ElementName | undefined;
  let bestRank = NAMING_ATTRIBUTES.length;
  const examined = attributes.slice(0, 4 * MAX_EXAMINED);
  ATTRIBUTE.lastIndex = 0;
  for (let match = ATTRIBUTE.exec(examined); match && bestRank > 0; match = ATTRIBUTE.exec(examined)) {
    const [whole, attribute, doubleQuoted, singleQuoted] = match;
    const rank = NAMING_ATTRIBUTES.findIndex((pattern) => pattern.test(attribute));
    const text = (doubleQuoted ?? singleQuoted).trim();
    if (rank === -1 || rank >= bestRank || text === '' || whole.startsWith('xmlns', 1)) continue;
    bestRank = rank;
    const linesAbove = contentLine === line ? 0 : examined.slice(0, match.index + 1).split('\n').length - 1;
    const source = attribute.toLowerCase();
    best = { text, line: line + linesAbove, source: source === 'id' || source === 'name' ? source : 'other' };
  }
  return best;
}

/** The element's own name, as in `<servlet><servlet-name>`, or else a name at its start, as in `<dependency><artifactId>`. */
function nameByChild({ tag, children }: XmlElement): ElementName | undefined {
  const own = children.find((child) => child.text && /^[-_]?(?:name|id)$/i.test(child.tag.replace(tag, '')));
  const child = own ?? children.slice(0, 3).find(({ text }) => text && !text.startsWith('${'));
  const text = child?.text?.replace(/<!\[CDATA\[|\]\]>|<!--.*?-->/g, '').trim();
  return child && text ? { text, line: child.line, source: own ? 'name' : 'other' } : undefined;
}

/** `isInNamed` says whether a named element other than the root encloses these. */
function addSections(elements: XmlElement[], depth: number, isInNamed: boolean, sections: Section[]): void {
  for (const element of elements) {
    const { tag, first, line, last, children } = element;
    const hasBody = last > element.contentLine;
    // Inside a named element, one that has no lines of content is only a field.
    if (!element.startsLine || (isInNamed && !hasBody && !/\sid=/.test(element.attributes))) {
      if (hasBody) addSections(children, depth + 1, isInNamed, sections);
      continue;
    }
    const name = nameByAttribute(element) ?? (depth > 0 ? nameByChild(element) : undefined);
    const isDefinition = name?.source === 'id' || (name?.source === 'name' && !isInNamed);
    if (name && isDefinition && IDENTIFIER.test(name.text)) {
      sections.push({ kind: 'symbol', name: tidyName(name.text), first, line: name.line, last });
    } else if (name || (hasBody && !isInNamed && depth > 0 && depth <= MAX_UNNAMED_DEPTH)) {
      const label = tidyName(`${tag} ${name?.text ?? ''}`);
      if (label !== '') sections.push({ kind: 'key', name: label, first, line, last });
    }
    addSections(children, depth + 1, isInNamed || (name !== undefined && depth > 0), sections);
  }
}

export function xmlOutline(text: string): Section[] {
  const sections: Section[] = [];
  // Some extensions, such as `.config`, are not always XML.
  if (text.trimStart().startsWith('<')) addSections(readElements(text), 0, false, sections);
  return sections;
}
