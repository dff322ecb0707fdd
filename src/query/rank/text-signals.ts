import { foldWord } from '../../text/characters.ts';
import { definedName } from '../../text/section.ts';
import { TokenKind } from '../../text/tokenizer.ts';
import type { Candidate } from './candidate.ts';
import type { PassageContent } from './passage-reader.ts';
import type { Question } from './question.ts';
import type { Sighting, TermFinder } from './term-finder.ts';
import { SIGNAL_WEIGHTS, type Signal } from './weights.ts';

/** A passage of one enormous line is judged by its start. */
const MOST_CHARS = 8000;
/** About the first two sentences. */
const LEAD_CHARS = { english: 300, japanese: 120 };
/** Room for a small word between two terms. */
const NEIGHBOUR_GAP = 12;
const NOT_PROSE = /^ *```[\s\S]*?^ *```|^ {4}.*|\]\([^()\s]*\)/gm;
const LINK_ITEM = /^ *([-*+]|\d+\.) +\[.{1,200}\]\(\S*\) *$/gm;

interface Evidence extends PassageContent {
  path: string;
  question: Question;
  finder: TermFinder;
  /** In `text`, which is in NFKC here. */
  sightings: Sighting[];
}

/** The signals that need a passage's text, its titles or its path. A new one is a row here and a row of weights. */
const TEXT_SIGNALS: [Signal, (evidence: Evidence) => number][] = [
  ['nameCoverage', nameCoverage],
  ['titleMatch', titleMatch],
  ['namedTitle', (evidence) => (evidence.question.intent === 'name' ? titleMatch(evidence) : 0)],
  ['exactDefinition', exactDefinition],
  ['neighbours', neighbours],
  ['lead', lead],
  ['prose', prose],
];

/** The second round, which only the leading candidates get. */
export function addTextSignals(candidate: Candidate, given: Omit<Evidence, 'sightings'>): void {
  const evidence = { ...given, ...given.finder.find(given.text.slice(0, MOST_CHARS)) };
  for (const [signal, measure] of TEXT_SIGNALS) {
    if (SIGNAL_WEIGHTS[signal][candidate.kind] > 0) candidate.signals[signal] = measure(evidence);
  }
  if (candidate.kind !== 'docs') return;
  const { text, first, named, outline } = evidence;
  candidate.priors.linkList = linkShare(text);
  candidate.priors.continuation = Number(
    named.length === 0 && outline.some(({ line, last }) => line < first && first <= last),
  );
}

/** The share of the query in the passage's opening. */
function lead({ sightings, finder, question }: Evidence): number {
  const chars = question.isJapanese ? LEAD_CHARS.japanese : LEAD_CHARS.english;
  return finder.shareOf(sightings.filter(({ start }) => start < chars));
}

/** The share of the query outside code samples and the targets of links. */
function prose({ text, sightings, finder }: Evidence): number {
  const isAside = new Uint8Array(text.length);
  for (const { index, 0: aside } of text.matchAll(NOT_PROSE)) isAside.fill(1, index, index + aside.length);
  return finder.shareOf(sightings.filter(({ start }) => !isAside[start]));
}

/** The share of the query whose terms stand side by side, as they do in the query. */
function neighbours({ sightings, finder }: Evidence): number {
  const isClose = (gap: number): boolean => gap >= 0 && gap <= NEIGHBOUR_GAP;
  const paired: Sighting[] = [];
  for (const [at, second] of sightings.entries()) {
    // Japanese terms overlap, so the neighbour may be a few sightings back.
    for (let back = Math.max(0, at - 4); back < at; back++) {
      const first = sightings[back];
      if (
        isClose(second.start - first.end) &&
        isClose(finder.terms[second.term].start - finder.terms[first.term].end)
      ) {
        paired.push(first, second);
      }
    }
  }
  return finder.shareOf(paired);
}

/** For the best title: the share of the query in it, times the share of it that is in the query. */
function titleMatch({ named, finder }: Evidence): number {
  const matches = named.map(({ name }) => {
    const { text, sightings } = finder.find(name.replace(/(?<=\w)\(.*/, ''));
    if (sightings.length === 0) return 0;
    const covered = new Uint8Array(text.length);
    for (const { start, end } of sightings) covered.fill(1, start, end);
    return finder.shareOf(sightings) * Math.min(1, countOf(covered) / text.replace(/[\s!-/:-@[-`]/g, '').length);
  });
  return Math.max(0, ...matches);
}

/** Whether it defines a name just as the query spells it: `Router`, not `router`. */
function exactDefinition({ named, finder }: Evidence): number {
  const names = new Set(named.map(definedName));
  return Math.max(0, ...finder.terms.map(({ text, nameness }) => (names.has(text) ? nameness : 0)));
}

/** The share of a file's name that the query's words, or their beginnings, spell: `routergroup`, `config`. */
function nameCoverage({ path, finder }: Evidence): number {
  const steps = path.replace(/(?<=[^/])\.[^/]*$/, '').split('/');
  const leaf = steps.at(/^(index|mod|main|__init__|readme)$/i.test(steps[steps.length - 1]) ? -2 : -1) ?? '';
  const name = foldWord(leaf.replace(/[-. ]/g, ''));
  const covered = new Uint8Array(name.length);
  for (const { text, kind, isSynonym } of finder.terms) {
    if (kind > TokenKind.identifier || isSynonym) continue;
    const word = foldWord(text);
    for (let length = word.length; length >= (word.length === 3 ? 3 : 4); length--) {
      const at = name.indexOf(word.slice(0, length));
      if (at < 0) continue;
      covered.fill(1, at, at + length);
      break;
    }
  }
  return (countOf(covered) / Math.max(name.length, 1)) ** 2;
}

/** A table of contents has every word of a page and none of its answers. */
function linkShare(text: string): number {
  const links = text.match(LINK_ITEM)?.length ?? 0;
  return links < 3 ? 0 : links / text.split('\n').filter((line) => line.trim() !== '').length;
}

function countOf(bits: Uint8Array): number {
  return bits.reduce((sum, bit) => sum + bit, 0);
}
