/** Reads an SVG picture as its labels, in the order in which they are drawn. */
import { decodeHTML } from 'entities/decode';
import { type Handler, Parser } from 'htmlparser2';
import { htmlText } from '../documents/drawio/html-label.ts';
import { CORRUPT, DEFAULT_LIMITS, type Extraction, tooCostly } from '../documents/extraction.ts';
import { joinParagraphs, joinRuns, PARAGRAPH_BREAK, type TextRun } from '../documents/inline-text.ts';
import { CELL_SEPARATOR, oneLine, TextBuilder } from '../documents/text-builder.ts';
import { wordSet } from '../secrets/rule-helpers.ts';
import { type GraphPart, graphArrows } from './graphviz.ts';

/** A line of text, with its place if the file gives that in plain numbers. */
interface Label {
  runs: TextRun[];
  /** Labels are side by side only if they have the same parent and transform. */
  frame?: string;
  x: number;
  y: number;
  /** Where it ends, if the file gives its width. */
  end: number;
  size: number;
  /** A `title` or `desc`, which is not drawn. */
  isTip?: boolean;
  hasWords?: boolean;
  group?: Group;
}

/** A node, edge, cluster or graph as Graphviz draws it, if it has a `title`. */
interface Group extends GraphPart {
  id?: Label;
}

interface Element {
  name: string;
  start: number;
  isSkipped?: boolean;
  isInvisible?: boolean;
  struck?: boolean;
  size: number;
  label?: Label;
  group?: Group;
  /** For a `switch`: whether the one child that it draws has been met. */
  hasChosen?: boolean;
}

const SKIPPED = wordSet('style script metadata font');
const SVG_TAG = /<(?:\w+:)?svg\b/;
const MAY_HAVE_LABEL = /[<:](?:text|title|desc|symbol|foreignObject|flowPara)\b/;
const GROUP = /^(node|edge|cluster|graph)\b/;
const MAX_DEPTH = 2000;
const DEFAULT_FONT_SIZE = 16;
const UNPLACED = { x: Number.NaN, y: Number.NaN, end: Number.NaN, size: 1 };
/** The gaps, in font sizes, up to which two labels on a line are one word, and one phrase. */
const GAPS = { word: 0.15, phrase: 0.7 };
/** draw.io ends its pictures with this link, for viewers that cannot draw HTML. */
const NOT_A_LABEL = /^(Text is not SVG - cannot display|Viewer does not support full SVG 1\.1|Created with \w+\.?)$/;

export function readSvg(markup: string): Extraction {
  const handler = new SvgHandler(markup);
  // Most pictures in a repository are icons, which are all paths and need no parsing.
  if (MAY_HAVE_LABEL.test(markup)) handler.parser.end(markup);
  if (handler.isTooDeep) return tooCostly(`nests its elements more than ${MAX_DEPTH} deep`);
  const isSvg = SVG_TAG.test(markup);
  if (!isSvg && markup.trim() !== '') return CORRUPT;
  // The file's own size limit bounds its text.
  const output = new TextBuilder({ ...DEFAULT_LIMITS, textCharacters: Number.POSITIVE_INFINITY });
  const labels = handler.labels.filter((label) => textOf(label) !== '' && !NOT_A_LABEL.test(textOf(label)));
  for (const label of labels) {
    if (label === label.group?.id) label.group.title = textOf(label);
    else label.group?.labels.push(textOf(label));
  }
  const isInArrow = ({ group }: Label): boolean => group?.id !== undefined && group.isEdge;
  const shown = labels.filter((label) => label !== label.group?.id && !isInArrow(label));
  // An icon has at most a name, and a sprite the ids by which its icons are used.
  const lines = labels.some(({ isTip }) => !isTip)
    ? [...inLines(shown), ...graphArrows(handler.groups.filter(({ id }) => id))]
    : [[...labels.slice(0, 1).map(textOf), ...handler.symbols].join(' ')];
  for (const [at, line] of lines.entries()) if (line !== '' && line !== lines[at - 1]) output.line(line);
  if (isSvg) output.leaveOut('picture');
  return output.finish();
}

const textOf = ({ runs }: Label): string => oneLine(joinRuns(runs)).replace(/[ \xa0]+/g, ' ');

/** Labels that follow one another on a baseline share a line: as a phrase if they touch, and else as cells. */
function inLines(labels: readonly Label[]): string[] {
  const lines: string[] = [];
  for (const [at, label] of labels.entries()) {
    const before = labels[at - 1];
    const text = textOf(label);
    const isBeside = before && label.frame === before.frame && Math.abs(label.y - before.y) < 1 && label.x > before.x;
    if (!isBeside) lines.push(text);
    else {
      // With no width, a lone character is taken for one glyph of a word.
      const isGlyph = Number.isNaN(before.end) && textOf(before).length === 1 && text.length === 1;
      const gap = (label.x - (isGlyph ? before.x + label.size : before.end)) / label.size;
      const hasSpace = /\s$/.test(before.runs.at(-1)?.text ?? '') || /^\s/.test(label.runs[0].text);
      lines[lines.length - 1] += (gap < GAPS.word && !hasSpace ? '' : gap < GAPS.phrase ? ' ' : CELL_SEPARATOR) + text;
    }
  }
  return lines;
}

class SvgHandler implements Partial<Handler> {
  /** Programs write HTML's entities in SVG too, so text is decoded as HTML. */
  readonly parser: Parser = new Parser(this, { xmlMode: true, decodeEntities: false });
  readonly labels: Label[] = [];
  readonly groups: Group[] = [];
  readonly symbols: string[] = [];
  isTooDeep = false;
  readonly #open: Element[] = [{ name: '', start: 0, size: DEFAULT_FONT_SIZE }];
  #isInCdata = false;

  constructor(private readonly markup: string) {}

  onopentag(tag: string, attributes: Record<string, string>): void {
    const name = tag.slice(tag.indexOf(':') + 1);
    const parent = this.#open[this.#open.length - 1];
    const property = (key: keyof typeof PROPERTIES) =>
      PROPERTIES[key].exec(attributes.style ?? '')?.[1].trim() ?? attributes[key];
    const visibility = property('visibility');
    const element: Element = {
      name,
      start: this.parser.endIndex + 1,
      isSkipped:
        parent.isSkipped ||
        parent.name === 'foreignObject' ||
        parent.hasChosen ||
        SKIPPED.has(name) ||
        property('display') === 'none' ||
        Number.parseFloat(property('opacity')) === 0,
      isInvisible: visibility === undefined ? parent.isInvisible : /^(hidden|collapse)/.test(visibility),
      struck: parent.struck || property('text-decoration')?.includes('line-through'),
      size: Number.parseFloat(property('font-size')) || parent.size,
      label: parent.label,
      group: parent.group,
    };
    if (this.#open.push(element) > MAX_DEPTH) {
      this.isTooDeep = true;
      this.parser.pause();
    }
    if (element.isSkipped) return;
    // Illustrator's first choice is data of its own, which no viewer draws.
    if (parent.name === 'switch' && !attributes.requiredExtensions?.includes('adobe')) parent.hasChosen = true;
    if (name === 'symbol' && attributes.id) this.symbols.push(attributes.id);
    if (name === 'g' && GROUP.test(attributes.class ?? '')) {
      element.group = { isEdge: attributes.class.startsWith('edge'), title: '', labels: [], heads: [] };
      this.groups.push(element.group);
    }
    const { group } = element;
    if (group?.isEdge && name === 'path') group.path ??= attributes.d;
    if (group?.isEdge && name === 'polygon') group.heads.push(attributes.points ?? '');
    const [x, y, width] = [attributes.x, attributes.y, attributes.textLength].map(Number.parseFloat);
    const { label, size } = element;
    if (name === 'text' || name === 'flowPara' || name === 'title' || name === 'desc') {
      const frame = `${parent.start} ${attributes.transform}`;
      const isTip = name === 'title' || name === 'desc';
      element.label = { runs: [], frame, x, y, end: x + width, size, isTip, group };
      if (group && name === 'title') group.id ??= element.label;
      this.labels.push(element.label);
    } else if (name === 'tspan' && label) {
      const isFirst = !label.hasWords;
      const isNewLine = (!Number.isNaN(y) && y !== label.y) || (!Number.isNaN(x) && 'dy' in attributes);
      if (isNewLine && !isFirst) label.runs.push({ text: ' ' });
      if (isFirst && !Number.isNaN(x)) label.x = x;
      if (!Number.isNaN(y)) label.y = y;
    }
  }

  onclosetag(): void {
    const element = this.#open.length > 1 ? this.#open.pop() : undefined;
    if (element?.name !== 'foreignObject' || element.isSkipped || element.isInvisible) return;
    const html = this.markup.slice(element.start, this.parser.startIndex);
    // As HTML, a tag that closes itself stays open, so these might all nest.
    this.isTooDeep ||= html.split('/>').length > MAX_DEPTH;
    if (this.isTooDeep) return;
    const text = htmlText(html, element.struck ?? false);
    // The rows of an HTML table each have a line.
    for (const line of text.includes(CELL_SEPARATOR) ? text.split(PARAGRAPH_BREAK) : [text]) {
      this.labels.push({ ...UNPLACED, runs: [{ text: joinParagraphs(line) }] });
    }
  }

  ontext(text: string): void {
    const { label, isSkipped, isInvisible, struck } = this.#open[this.#open.length - 1];
    if (!label || isSkipped || isInvisible) return;
    label.runs.push({ text: this.#isInCdata ? text : decodeHTML(text), struck });
    label.hasWords ||= text.trim() !== '';
  }

  oncdatastart(): void {
    this.#isInCdata = true;
  }

  oncdataend(): void {
    this.#isInCdata = false;
  }
}

const declaration = (property: string): RegExp => new RegExp(`(?:^|;)\\s*${property}\\s*:([^;!]*)`);
const PROPERTIES = {
  display: declaration('display'),
  visibility: declaration('visibility'),
  opacity: declaration('opacity'),
  'font-size': declaration('font-size'),
  'text-decoration': declaration('text-decoration(?:-line)?'),
};
