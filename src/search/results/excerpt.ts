/** Chooses the lines of a passage that best answer the query. */
import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import { bytesOf } from '../../text/clip.ts';
import { definedName, type Section, sectionsAround } from '../../text/section.ts';
import type { TermFinder, TermMatch } from '../query/terms.ts';
import type { PassageContent } from '../retrieve/candidate.ts';

const MOST_LINES = 4;
const SHORT_DEFINITION_LINES = 8;
const LEADING_HITS = 3;
const FOLLOWING_LINES = 4;
/** A heading matches if it has this share of the query, or if the query has this share of its letters. */
const HEADING_MATCH = 0.6;
/** What a term is still worth in a further line once an earlier one has shown it. */
const SHOWN_AGAIN = 0.25;
/** A line worth less than this share of the best is left out. */
const LEAST_WORTH = 0.2;
const FACTORS = { definition: 1.5, codeSample: 0.5 };
/** How fully the line under a heading has that heading's terms. It is about them, without repeating them. */
const INHERITED = 0.8;
const ONLY_MARKUP = /^(```|~~~|\.\. _|(<[^<>]*>|[^\p{L}\p{N}<])*$)/u;
const TABLE_RULE = /^\|[ :|-]+$/;
const ENDS_SENTENCE = /[.。!?！？:;|}>]$/;

export interface ExcerptLine {
  number: number;
  /** Without its indentation. */
  text: string;
  /** The offset in the line at which the query's terms are densest. */
  focus: number;
}

interface Line extends ExcerptLine {
  /** How fully it has each of the query's terms. */
  terms: Map<number, number>;
  factor: number;
}

/**
 * The lines to show, the most wanted first. Headings are left out, since the hit's title has them. `place` is the hit's
 * rank. The first hits get more lines, which often saves a read: the whole of a short definition, what is under a
 * matching heading, and in the best hit, the lines after its best line.
 */
export function chooseLines(content: PassageContent, finder: TermFinder, place: number): ExcerptLine[] {
  const { all, informative } = describeLines(content, finder);
  const lines = informative.length > 0 ? informative : all;
  const [best, ...others] = answeringLines(lines, finder);
  if (!best) return [];
  const definition = sectionsAround(content.named, best.number).findLast(({ kind }) => kind === 'symbol');
  const signature = lines.filter(({ number }) => number === definition?.line);
  const within = (first: number, last: number): Line[] =>
    lines.filter(({ number }) => number >= first && number <= last);
  const isLeading = place < LEADING_HITS;
  const body = definition && isLeading ? within(definition.line, definition.last) : [];
  const heading = isLeading ? matchingHeading(content.named, finder) : undefined;
  const chosen = new Set([
    best,
    ...signature,
    ...headerRow(all, best),
    ...others,
    ...(body.length <= SHORT_DEFINITION_LINES ? body : []),
    ...(place === 0 ? within(best.number + 1, best.number + FOLLOWING_LINES) : []),
    ...(heading ? within(heading.line, heading.last) : []),
  ]);
  return [...chosen].map(({ number, text, focus }) => ({ number, text, focus }));
}

/** A row of a Markdown table means little without the table's first row. */
function headerRow(all: readonly Line[], row: Line): Line[] {
  const above = all.slice(0, all.indexOf(row));
  const start = above.findLastIndex(({ text }) => !text.startsWith('|')) + 1;
  return row.text.startsWith('|') && TABLE_RULE.test(above[start + 1]?.text ?? '') ? [above[start]] : [];
}

/** The heading that says most nearly what the query says, if one does. Of equals it is the innermost. */
export function matchingHeading(sections: readonly Section[], finder: TermFinder): Section | undefined {
  const matching = sections.flatMap((section) => {
    if (section.kind !== 'heading') return [];
    const { text, matches } = finder.find(section.name);
    const unmatched = text.split('');
    for (const { start, end } of matches) unmatched.fill('', start, end);
    const letters = (some: string): number => some.match(/\p{L}/gu)?.length ?? 0;
    const share = finder.shareOf(matches);
    const covered = 1 - letters(unmatched.join('')) / letters(text);
    return share >= HEADING_MATCH || covered >= HEADING_MATCH ? [{ section, share }] : [];
  });
  return matching.sort((a, b) => a.share - b.share).at(-1)?.section;
}

function answeringLines(lines: readonly Line[], finder: TermFinder): Line[] {
  const chosen: Line[] = [];
  const shown = new Set<number>();
  const worthOf = ({ terms, factor }: Line): number =>
    factor *
    [...terms].reduce(
      (sum, [term, fully]) => sum + finder.terms[term].share * fully * (shown.has(term) ? SHOWN_AGAIN : 1),
      0,
    );
  const choose = (line: Line): void => {
    chosen.push(line);
    for (const term of line.terms.keys()) shown.add(term);
  };
  for (let least = Number.MIN_VALUE; chosen.length < MOST_LINES; ) {
    const left = lines.filter((line) => !chosen.includes(line));
    const worths = left.map(worthOf);
    const most = Math.max(...worths);
    if (most < least) break;
    least = Math.max(least, most * LEAST_WORTH);
    const best = left[worths.indexOf(most)];
    choose(best);
    // In wrapped text, the answer often stands in the rest of the sentence.
    const rest =
      chosen.length === 1 && !ENDS_SENTENCE.test(best.text) && left.find(({ number }) => number === best.number + 1);
    if (rest) choose(rest);
  }
  return chosen.length > 0 ? chosen : lines.slice(0, 2);
}

function describeLines(
  { text, first, named }: PassageContent,
  finder: TermFinder,
): { all: Line[]; informative: Line[] } {
  const sections = new Map(named.map((section) => [section.line, section]));
  const [all, informative]: Line[][] = [[], []];
  let isInSample = false;
  let heading: Line | undefined;
  for (const [at, raw] of text.split('\n').entries()) {
    const line = describeLine(raw.trim(), first + at, finder);
    if (line.text === '') continue;
    const section = sections.get(line.number);
    all.push(line);
    if (line.text.startsWith('```')) isInSample = !isInSample;
    if (section?.kind === 'heading') heading = line;
    else if (!ONLY_MARKUP.test(line.text.slice(0, EXCERPT_LINE_BYTES.ranked))) {
      line.factor = section && definedName(section) ? FACTORS.definition : isInSample ? FACTORS.codeSample : 1;
      for (const term of heading?.terms.keys() ?? []) if (!line.terms.has(term)) line.terms.set(term, INHERITED);
      heading = undefined;
      informative.push(line);
    }
  }
  return { all, informative };
}

function describeLine(text: string, number: number, finder: TermFinder): Line {
  const { text: normal, matches } = finder.find(text);
  const focus =
    matches.length > 0 && bytesOf(text) > EXCERPT_LINE_BYTES.least ? findFocus(text, normal, matches, finder) : 0;
  return { number, text, focus, terms: new Map(matches.map(({ term }) => [term, 1])), factor: 1 };
}

function findFocus(text: string, normal: string, matches: readonly TermMatch[], finder: TermFinder): number {
  const { start } = finder.densest(matches, (EXCERPT_LINE_BYTES.ranked / 2) * (text.length / bytesOf(text)));
  if (normal === text) return start;
  // NFKC changes lengths, so look for the start of the text whose normal form is that long.
  let low = 0;
  for (let high = text.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (text.slice(0, middle).normalize('NFKC').length < start) low = middle + 1;
    else high = middle;
  }
  return /[\uDC00-\uDFFF]/.test(text.charAt(low)) ? low - 1 : low;
}
