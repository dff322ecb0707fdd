/**
 * Reads one file: a range of its lines, a section by its name, or its outline with signatures. Of an HTML page of prose,
 * a section comes as text, and lines as markup.
 */
import { MAX_SECTIONS, MAX_USES_LINES } from '../limits.ts';
import { type FileInfo, type FoundSection, KIND_TRAITS, type Searcher } from '../search/searcher.ts';
import { Trait } from '../text/file-traits.ts';
import { namedSections } from '../text/page.ts';
import {
  definedName,
  type NestedSection,
  nest,
  type Section,
  sectionsAround,
  TRAIL_SEPARATOR,
} from '../text/section.ts';
import type { Call } from './index-access.ts';
import { OUTLINE_LABEL_BYTES } from './render/content-lines.ts';
import { refuse } from './render/refusal-words.ts';
import { extractedRemarks, type Remark } from './reply/remark.ts';
import type { Readable, ReadRange, ReadReply, Trail } from './reply/reply.ts';

const MAX_SIGNATURE_LINES = 12;
/** A longer path in `[uses: …]` is given by its end. */
const SHORT_PATH_CHARS = 40;
/** More than this never fit in the remark, and are only counted. */
const USES_SHOWN = 20;

export function trailAround(outline: readonly Section[], first: number, last = first): Trail {
  return sectionsAround(outline, first, last).map(({ name }) => name);
}

/** The lines that are asked for win over those of the named section. */
export async function readLines(
  searcher: Searcher,
  file: FileInfo,
  name: string | undefined,
  asked: ReadRange,
): Promise<ReadReply> {
  if (name === undefined) return readSection(searcher, file, [], asked);
  const matches = await findSections(searcher, file, name);
  return readPageSection(searcher, file, name, matches, asked) ?? readSection(searcher, file, matches, asked);
}

/** The one definition or heading of a name in any of these files, or the places of several. */
export async function readSectionAmong(
  { searcher, pacer }: Call,
  path: string,
  ids: Iterable<number>,
  name: string,
  asked: ReadRange,
): Promise<ReadReply> {
  const found = await searcher.sectionsIn(ids, name);
  if (found.length === 0) throw refuse({ kind: 'section in no file', timedOut: pacer.timedOut });
  const remarks: Remark[] = pacer.timedOut ? [{ kind: 'timed out' }] : [];
  // A mock or a vendored copy is seldom the one that was meant.
  const isSecondary = ({ file }: FoundSection): boolean => (file.traits & KIND_TRAITS.source.none & ~Trait.docs) !== 0;
  const [primary, secondary] = [found.filter((each) => !isSecondary(each)), found.filter(isSecondary)];
  const places = [...primary, ...secondary].map(({ file, section: { first, last }, trail }) => ({
    path: file.path,
    first,
    last,
    trail,
  }));
  if (found.length > 1 && primary.length !== 1) {
    remarks.unshift({ kind: 'several sections' });
    return { kind: 'read', path, content: { kind: 'places', places }, range: asked, section: name, remarks };
  }
  const [one] = [...primary, ...secondary];
  if (places.length > 1) remarks.unshift({ kind: 'also defined', places: places.slice(1) });
  const reply =
    readPageSection(searcher, one.file, name, [one], asked) ?? (await readSection(searcher, one.file, [one], asked));
  return { ...reply, remarks: [...remarks, ...(reply.remarks ?? [])] };
}

async function readSection(
  searcher: Searcher,
  file: FileInfo,
  [best, ...others]: readonly NestedSection[],
  asked: ReadRange,
): Promise<ReadReply> {
  const lines = searcher.lines(file);
  const { outline, leftOut = [] } = searcher.details(file);
  const range = {
    ...asked,
    start_line: asked.start_line ?? best?.section.first,
    end_line: asked.end_line ?? best?.section.last,
  };
  const { start_line: first = 1, end_line: last = lines.length } = range;
  const isWhole = range.start_line === undefined && range.end_line === undefined;
  const trail = isWhole ? [] : trailAround(outline, first, Math.min(last, lines.length));
  return {
    kind: 'read',
    path: file.path,
    content: { kind: 'file', lines, trail, leftOut },
    range,
    remarks: [
      ...sameNamedRemarks(others),
      ...extractedRemarks([file]),
      ...pageTextRemarks(searcher, file, first, last),
    ],
    remarksIfCut: isFromTop(asked) ? sectionsInRange(outline, first, last) : [],
    closingRemark: range.end_line ? await usesRemark(searcher, file, first, Math.min(last, lines.length)) : undefined,
  };
}

/** Undefined unless the sections are a page's. As with an outline, the lines that are asked for count the text. */
function readPageSection(
  searcher: Searcher,
  file: FileInfo,
  name: string,
  [{ section, inText, trail }, ...others]: readonly NestedSection[],
  range: ReadRange,
): ReadReply | undefined {
  if (!inText) return undefined;
  const inFile = { first: section.first, last: section.last };
  const inside = namedSections(searcher.details(file)).filter(
    (other) => other.inText && other.inText.first > inText.first && other.inText.last <= inText.last,
  );
  return {
    kind: 'read',
    path: file.path,
    content: { kind: 'file', lines: searcher.readRanked(file, inText.first, inText.last), trail, leftOut: [], inFile },
    range,
    section: name,
    remarks: [...sameNamedRemarks(others), { kind: 'text of a page', ...inFile }],
    remarksIfCut: isFromTop(range) && inside.length > 1 ? [{ kind: 'sections in range', sections: inside }] : [],
  };
}

/** Names the smallest section that has all the text of these lines of markup, since that costs far less to read. */
function pageTextRemarks(searcher: Searcher, file: FileInfo, first: number, last: number): Remark[] {
  const details = searcher.details(file);
  const origins = details.page?.origins ?? [];
  const from = origins.findIndex((origin) => origin[origin.length - 1] >= first) + 1;
  const to = origins.findLastIndex(([start]) => start <= last) + 1;
  if (from === 0 || to < from) return [];
  const sections = namedSections(details);
  const touching = sections.filter(({ inText }) => inText && inText.first <= to && from <= inText.last);
  const around = touching.findLast(({ inText }) => inText && inText.first <= from && to <= inText.last);
  const chosen = around ?? touching.at(0);
  if (!chosen) return [];
  const isOnlyOne = sections.filter(({ section }) => section.name === chosen.section.name).length === 1;
  return [{ kind: 'markup of a page', section: isOnlyOne ? chosen.section.name : chosen.trail.join(TRAIL_SEPARATOR) }];
}

function isFromTop({ start_line = 1, start_column }: ReadRange): boolean {
  return start_line === 1 && start_column === undefined;
}

function sameNamedRemarks(others: NestedSection[]): Remark[] {
  return others.length > 0 ? [{ kind: 'same-named sections', sections: others }] : [];
}

/** For lines that hold a definition or are in one, since agents read a hit by its range more often than by its name. */
async function usesRemark(
  searcher: Searcher,
  file: FileInfo,
  first: number,
  last: number,
): Promise<Remark | undefined> {
  if (file.traits & (Trait.docs | Trait.data) || last < first || last - first >= MAX_USES_LINES) return undefined;
  const { outline } = searcher.details(file);
  if (!outline.some((each) => each.kind === 'symbol' && each.first <= last && first <= each.last)) return undefined;
  const { uses, isPartial } = await searcher.uses(file, first, last);
  const shortened = uses.map((use, at) => (at < USES_SHOWN ? { ...use, path: shortPath(searcher, use.path) } : use));
  return uses.length > 0 ? { kind: 'uses', uses: shortened, isPartial } : undefined;
}

/** The shortest end of a long path that reads the same file. */
function shortPath(searcher: Searcher, path: string): string {
  if (path.length <= SHORT_PATH_CHARS) return path;
  const steps = path.split('/');
  const namesakes = searcher.locateByEnd(steps[steps.length - 1]).map((each) => `/${each.project.name}/${each.path}`);
  if (!namesakes.includes(`/${path}`)) return path;
  const endings = steps.map((_, at) => steps.slice(at).join('/'));
  const isOwn = (ending: string): boolean =>
    namesakes.filter((each) => each.endsWith(`/${ending}`)).length === 1 && !searcher.locate(ending);
  return endings.slice(2).findLast(isOwn) ?? path;
}

/** The sections that go by a name, the best first. Refuses if there is none. */
async function findSections(searcher: Searcher, file: FileInfo, name: string): Promise<NestedSection[]> {
  const { outline } = searcher.details(file);
  const sections = nestOrRefuse(searcher, file);
  const { matches, near } = await searcher.sections(file, name);
  if (matches.length > 0) return matches;
  if (outline.length === MAX_SECTIONS) throw refuse({ kind: 'section not in incomplete outline' });
  throw refuse({ kind: 'no such section', near, sections });
}

/** A map of the lines `first` to `last`, for a reader who cannot have them all at once. */
function sectionsInRange(outline: readonly Section[], first: number, last: number): Remark[] {
  const sections = nest(outline).filter(
    ({ section }) => section.first >= first && section.last <= last && section.last - section.first < last - first,
  );
  return sections.length > 1 ? [{ kind: 'sections in range', sections }] : [];
}

export function readOutline(searcher: Searcher, file: FileInfo): Readable {
  const { outline } = searcher.details(file);
  const sections = nestOrRefuse(searcher, file);
  const lines = searcher.read(file);
  const entries = sections.map(({ section, trail }) => ({
    first: section.first,
    last: section.last,
    depth: trail.length,
    label: section.kind === 'symbol' ? extractSignature(section, lines) : section.name,
  }));
  const incomplete: Remark[] = outline.length === MAX_SECTIONS ? [{ kind: 'outline incomplete' }] : [];
  return {
    path: file.path,
    content: { kind: 'outline', entries },
    remarks: [...incomplete, ...extractedRemarks([file])],
  };
}

function nestOrRefuse(searcher: Searcher, file: FileInfo): NestedSection[] {
  const sections = namedSections(searcher.details(file));
  if (sections.length === 0) throw refuse({ kind: 'no sections' });
  return sections;
}

/** The line with the name, and as many more as close its parentheses, without the body. */
export function extractSignature(section: Section, lines: readonly string[]): string {
  let text = '';
  for (const line of lines.slice(section.line - 1, Math.min(section.last, section.line + MAX_SIGNATURE_LINES - 1))) {
    text += ` ${line.trim().slice(0, OUTLINE_LABEL_BYTES)}`;
    // In `const log = create({`, what follows is a value.
    if (text.split('(').length <= text.split(')').length || /=.*\{$/.test(text)) break;
  }
  const signature = text
    .replace(/\s+/g, ' ')
    .replace(/(?<=\() |,? (?=\))/g, '')
    .replace(/ ?(\{ ?\}?|[:;])$/, '')
    .trim();
  return signature.includes(definedName(section) ?? '') ? signature : `${section.name}: ${signature}`;
}
