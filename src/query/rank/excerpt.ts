import type { IndexedFile } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import { definedName, type Section } from '../../text/section.ts';
import { bytesOf, clipLine } from '../clip.ts';
import type { Hit } from '../hits.ts';
import { headerRowOf, titleOf } from '../title.ts';
import type { PassageContent } from './passage-reader.ts';
import type { Sighting, TermFinder } from './term-finder.ts';

const LINE_BYTES = 200;
/** A line cut shorter than this says too little to be worth its tokens. */
const LEAST_LINE_BYTES = 60;
const MOST_LINES = 4;
/** What a term is still worth in a further line once an earlier one has shown it. */
const SHOWN_AGAIN = 0.25;
const DEFINITION_BONUS = 1.5;

interface Line {
  number: number;
  text: string;
  terms: Set<number>;
  /** Where its best stretch starts. */
  focus: number;
  bonus: number;
}

/** A passage as a hit: its range, its title, and the lines that answer, for any budget of bytes. */
export function excerptOf(file: IndexedFile, content: PassageContent, finder: TermFinder): (bytes: number) => Hit {
  const { shard, slot, path } = file;
  const { first: base, outline } = content;
  const texts = content.text.split('\n').slice(0, -1);
  const named = new Map(content.named.map((section) => [section.line, section]));
  const filled = texts
    .map((text, at) => describeLine(text, base + at, finder, named.get(base + at)))
    .filter(({ text }) => text !== '');
  // The title shows a heading already.
  const telling = filled.filter(
    ({ number, text }) =>
      named.get(number)?.kind !== 'heading' && /[\p{L}\p{N}]/u.test(text) && !/^(```|<a (id|name)=|\.\. _)/.test(text),
  );
  const chosen = chooseLines(telling.length > 0 ? telling : filled, finder);
  const anchor = chosen[0]?.number ?? base;
  const header = shard.traits(slot) & Trait.extracted ? headerRowOf(outline, anchor) : undefined;
  const headerText = header === undefined ? '' : shard.lines(slot, header, header)[0];
  const [first, last] = [filled[0]?.number ?? base, filled.at(-1)?.number ?? base];
  const title = titleOf(outline, anchor) || titleOf(outline, [...named.keys()].find((line) => line > anchor) ?? anchor);

  return (bytes) => {
    const lines: Hit['lines'] = [];
    let room = bytes;
    for (const { number, text, focus } of chosen) {
      if (number === header || (lines.length > 0 && room < Math.min(bytesOf(text), LEAST_LINE_BYTES))) continue;
      const shown = clipLine(text, focus, Math.min(LINE_BYTES, room));
      lines.push({ number, text: shown });
      room -= bytesOf(shown) + 8;
    }
    if (header !== undefined)
      lines.push({ number: header, text: clipLine(headerText, 0, Math.min(LINE_BYTES, bytes)) });
    return { path, first, last, title, lines: lines.sort((a, b) => a.number - b.number) };
  };
}

function describeLine(raw: string, number: number, finder: TermFinder, named: Section | undefined): Line {
  const text = raw.trim();
  const { text: normal, sightings } = finder.find(text);
  const isDefinition = named !== undefined && definedName(named) !== undefined;
  const focus = bytesOf(text) > LEAST_LINE_BYTES ? focusOf(text, normal, sightings, finder) : 0;
  return {
    number,
    text,
    terms: new Set(sightings.map(({ term }) => term)),
    focus,
    bonus: isDefinition ? DEFINITION_BONUS : 1,
  };
}

function focusOf(text: string, normal: string, sightings: readonly Sighting[], finder: TermFinder): number {
  const { start } = finder.densest(sightings, (LINE_BYTES / 2) * (text.length / bytesOf(text)));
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

/** Greedily, the lines that add the most of the query; and the one after the best, where that is all there is. */
function chooseLines(lines: readonly Line[], { terms }: TermFinder): Line[] {
  const chosen: Line[] = [];
  const shown = new Set<number>();
  const worth = (line: Line): number =>
    line.bonus *
    [...line.terms].reduce((sum, term) => sum + terms[term].share * (shown.has(term) ? SHOWN_AGAIN : 1), 0);
  let least = Number.MIN_VALUE;
  while (chosen.length < MOST_LINES) {
    const left = lines.filter((line) => !chosen.includes(line));
    const worths = left.map(worth);
    const most = Math.max(...worths);
    if (most < least) break;
    least = Math.max(least, most * 0.2);
    const best = left[worths.indexOf(most)];
    chosen.push(best);
    for (const term of best.terms) shown.add(term);
  }
  if (chosen.length === 0) return lines.slice(0, 2);
  const next = lines.find(({ number }) => number === chosen[0].number + 1);
  return next && !chosen.includes(next) ? [...chosen, next] : chosen;
}
