/** The words of each remark. A remark is one line in square brackets, which sets it apart from the files' text. */
import { MAX_CANDIDATES, MAX_SECTIONS, MAX_TOTAL_LINES, PAST_TIME_MS, SEARCH_TIME_MS } from '../../limits.ts';
import type { Explanation, Total, Uses } from '../../search/searcher.ts';
import { historyLimit } from '../../store/rules.ts';
import { bytesOf, bytesOfLines, clipEnd } from '../../text/clip.ts';
import { counted, listWithin, someOf, withCommas } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import { TRAIL_SEPARATOR } from '../../text/section.ts';
import type { PartName, ProjectGlob, Remark, SourceRemark } from '../reply/remark.ts';
import { changeRemarkWords } from './change-words.ts';
import { dependencyRemarkWords } from './dependency-words.ts';
import { installedRemarkWords } from './installed-words.ts';
import { leadingWithin, sectionLabel, shortOutline, spanText } from './labels.ts';
import { routeRemarkWords } from './route-words.ts';
import { behindWords, datedList, staleWords } from './source-words.ts';

export interface WordedRemark {
  remark: Remark;
  line: string;
}

/** The usual room for a list of names in a remark. */
const LIST_BYTES = 160;
/** The share of a reply that the remarks on its sources may take. */
const SOURCES_SHARE_OF_REPLY = 0.45;
const TOTAL_GROUPS = 10;
const ABSENT = { words: 5, bytes: 40 };
const SPELLING_BYTES = 80;
const PART_NAME_BYTES = 240;
const CONSTANT_BYTES = 100;

const NO_MATCH_ADVICE = {
  ranked: 'other words, or mode=exact for punctuation and parts of words',
  exact: 'a shorter string, mode=regex with (?i) to ignore case, or mode=ranked',
  regex: 'a looser pattern (it is matched within single lines), or mode=ranked',
  usages: 'mode=exact for a part of a longer name, or mode=ranked for a name that you are not sure of',
};

// Refusals use these phrases too.
export const ONLY_OUTERMOST = `only the outermost ${withCommas(MAX_SECTIONS)} sections of a file are known; search for the others`;
export const WHY_NOT_COMPARED = 'on one side, outside the sparse checkout, in a submodule, too large or not readable';

export function anyDepthHint({ matchesDeeper }: { matchesDeeper: boolean }): string {
  return matchesDeeper ? ' To match at any depth, put "**/" before it.' : '';
}

export function projectGlobAdvice({ glob, projects }: ProjectGlob): string {
  const names = listWithin(projects, LIST_BYTES, 'so named');
  return `A glob with no "/" matches file names. For the projects ${names}, use path="${glob}/".`;
}

export function bracketed(words: string): string {
  return `[${printableLine(words)}]`;
}

/** `listBytes` is the room for the remark's list, if it has one that can be shortened. */
export function wordRemark(remark: Remark, listBytes = LIST_BYTES): WordedRemark {
  return { remark, line: bracketed(remarkWords(remark, listBytes)) };
}

/** Names give way to counts if these remarks would take more than their share of the reply. */
export function wordSourceRemarks(remarks: readonly SourceRemark[], maxBytes: number): WordedRemark[] {
  const share = maxBytes * SOURCES_SHARE_OF_REPLY;
  const named = remarks.filter(({ kind }) => kind === 'stale').map((remark) => wordRemark(remark));
  const stale = bytesOfRemarks(named) <= share ? named : named.map(({ remark }) => wordRemark(remark, 0));
  const left = Math.min(share - bytesOfRemarks(stale), LIST_BYTES);
  return [...stale, ...remarks.filter(({ kind }) => kind !== 'stale').map((remark) => wordRemark(remark, left))];
}

export function bytesOfRemarks(remarks: readonly WordedRemark[]): number {
  return bytesOfLines(remarks.map(({ line }) => line));
}

function remarkWords(remark: Remark, listBytes: number): string {
  switch (remark.kind) {
    case 'more': {
      const pairs = Object.entries(remark.position).filter(([, value]) => value !== undefined);
      const quoted = (value: unknown): unknown => (/[\s"]/.test(String(value)) ? JSON.stringify(value) : value);
      return `more: ${pairs.map(([name, value]) => `${name}=${quoted(value)}`).join(' ')}`;
    }

    case 'timed out':
      return `incomplete: stopped at the ${SEARCH_TIME_MS / 1000} s limit; search again with a narrower path`;
    case 'not all mounted':
      return `incomplete: ${counted(remark.filesLeft, 'file')} not yet read at the ${PAST_TIME_MS / 1000} s limit; make the same call again to go on, or narrow the path`;
    case 'commits cut':
      return `incomplete: older commits are not listed, ${
        {
          limit: 'as there are too many; add a folder, or name an older version or a nearer pair',
          time: `as the ${PAST_TIME_MS / 1000} s limit was reached; make the same call again`,
          shallow: 'as the clone is shallow',
        }[remark.cause]
      }`;
    case 'only stored versions':
      return 'incomplete: only the stored versions are covered, as the others are too many or out of reach; name one by itself';
    case 'objects missing':
      return `incomplete: the repository lacks the content of ${counted(remark.count, 'file')} there; it is a partial clone, or is damaged`;
    case 'text of a page':
      return `Text extracted from the HTML at lines ${remark.first}-${remark.last} of the file; the header counts this text.`;
    case 'markup of a page':
      return `For text without markup, read section=${JSON.stringify(remark.section)}.`;
    case 'extracted text':
      return 'Text extracted from a document; line numbers count that text.';

    case 'glob fits projects':
      if (remark.isSearched)
        return `No file so named has a match, so this is path="${remark.glob}/": the projects so named.`;
      return projectGlobAdvice(remark);

    // Batches
    case 'query':
      return `query: ${partLabel(remark)}`;
    case 'part failed':
      return `failed: ${partLabel(remark.name)}: ${remark.message}`;
    case 'parts left': {
      const limit = remark.cause === 'time' ? `${PAST_TIME_MS / 1000} s` : 'reply';
      return `incomplete: the ${limit} limit left out the last ${counted(remark.count, 'part')}; ask for the rest in another call`;
    }

    // Routes
    case 'routes of name':
    case 'routes partly known':
    case 'routes unresolved':
    case 'operations without handler':
    case 'routes cut':
    case 'no handler':
    case 'no routes':
    case 'routes from specification':
    case 'routes timed out':
      return routeRemarkWords(remark, listBytes);

    // Sources
    case 'stale':
      return `stale: ${staleWords(remark, listBytes)}`;
    case 'behind':
      return `behind: ${behindWords(remark.projects, listBytes)}`;
    case 'unchecked':
      return `Not checked for uncommitted edits: ${datedList(remark.projects, LIST_BYTES)}.`;

    // Searching
    case 'total':
      return `total: ${totalWords(remark.total, remark.namesEveryGroup ? Infinity : TOTAL_GROUPS, listBytes)}`;
    case 'copies': {
      const { places, more } = remark.copies;
      return `also: ${places.map(spanText).join(', ')}${more ? ` and ${more} more` : ''}`;
    }
    case 'score':
      return `score: ${scoreWords(remark.explanation)}`;
    case 'absent': {
      const words = remark.words.map((word) => clipEnd(word, ABSENT.bytes));
      const otherLanguage = remark.language ? `; the files are in ${remark.language}, so ask in that` : '';
      return `absent: ${someOf(words, ABSENT.words)}${otherLanguage}`;
    }
    case 'respelling':
      return `No file has "${remark.respelling.word}". Did you mean: ${remark.respelling.names.join(', ')}`;
    case 'quotes relaxed':
      return 'No passage has the quoted words, so they were relaxed to ordinary words.';
    case 'candidates capped':
      return `incomplete: only the best ${MAX_CANDIDATES} passages were looked at; narrow the path, or use mode=exact`;
    case 'lines abandoned':
      return `incomplete: ${counted(remark.count, 'line')} took too long to match; simplify the pattern`;
    case 'unsure':
      if (remark.isOnPage) return 'unsure: the lines below have the name, but what they refer to is not known';
      return remark.count > 0 ? `unsure: ${counted(remark.count, 'line')}, none on this page` : 'unsure: none';
    case 'others begin':
      return 'unrelated: the lines below mean something else, or are comments';
    case 'others left off': {
      const where = remark.hasEveryUse ? '. No use is among them: this page has every use' : ', on the last pages';
      return `others: ${counted(remark.count, 'line')} of something else or in comments${where}`;
    }
    case 'namesakes': {
      const names = remark.namesakes.map(({ query, uses }) => `${query} ${uses}`);
      return `several: ${listWithin(names, listBytes, 'definitions')}`;
    }
    case 'not all resolved':
      return 'incomplete: not all the code could be read within the limits, and the rest is unsure; narrow the path';
    case 'query lost in pipe':
      return (
        'The query is only question marks, which is how Windows PowerShell 5.1 pipes Japanese. ' +
        'Set $OutputEncoding = [Text.UTF8Encoding]::new($false) and send it again.'
      );
    case 'unknown name in braces':
      return `Name ${remark.position} in the braces is no project or file. read_file with no path lists the projects.`;
    case 'idle exclusion':
      return `The exclusion matches no file.${anyDepthHint(remark)}`;
    case 'no match from offset':
      return `No match from offset ${remark.offset} on. Try a lower offset.`;
    case 'nothing to search':
      return `No match: no file is left to search. Try to drop ${remark.filters.join(' and ')}.`;
    case 'also spelled':
    case 'spelled otherwise': {
      const list = remark.spellings.map((spelling) => `"${clipEnd(spelling, SPELLING_BYTES)}"`).join(', ');
      if (remark.kind === 'also spelled') return `The files also spell it ${list}. Mode "usages" finds every spelling.`;
      return `No match. The files spell it ${list}: try that as the query.`;
    }
    case 'no match': {
      const { mode, filesSearched, isQualifiedName, filters } = remark;
      const covered = filesSearched === undefined ? '' : ` Searched ${counted(filesSearched, 'file')}.`;
      const advice = (isQualifiedName ? 'the name without its owner, ' : '') + NO_MATCH_ADVICE[mode];
      return `No match.${covered} Try ${advice}${filters.length > 0 ? `; or drop ${filters.join(' and ')}` : ''}.`;
    }

    // Reading
    case 'empty':
      return 'It is empty.';
    case 'left out': {
      const items = [...remark.counts].map(([kind, count]) =>
        kind === 'title block' ? "title-block cells that repeat an earlier sheet's" : counted(count, kind),
      );
      return `Left out of these lines: ${items.join(', ')}.`;
    }
    case 'several endings':
      return 'Several files end so. Read one of them.';
    case 'sections in range':
      return `outline, for section: ${shortOutline(remark.sections, listBytes)}`;
    case 'same-named sections': {
      const places = remark.sections.map(({ section, trail }) =>
        sectionLabel({ ...section, name: trail.slice(-2).join(TRAIL_SEPARATOR) }),
      );
      return `Also by that name: ${someOf(places, 4)}`;
    }
    case 'uses':
      return usesWords(remark, listBytes);
    case 'several sections':
      return 'Several have that name. Read those that you need, one path a line.';
    case 'also defined':
      return `Also by that name: ${listWithin(remark.places.map(spanText), listBytes, counted(remark.places.length, 'section'))}`;
    case 'outline incomplete':
      return `incomplete: ${ONLY_OUTERMOST}`;

    // Dependencies
    case 'depends':
    case 'pinned':
    case 'broken manifests':
    case 'poms missing':
    case 'samples left out':
    case 'users at the end':
    case 'tags unread':
    case 'no dependencies':
    case 'manifests unread':
      return dependencyRemarkWords(remark, listBytes);
    case 'installed':
    case 'installed list':
      return installedRemarkWords(remark);

    // Versions and history
    case 'how to read a diff':
      return `For diffs, read ${remark.comparison}/PATH, with a file or a glob.`;
    case 'no changed file matches':
      return `No file that differs matches. Read ${remark.comparison} for those that do.`;
    case 'not compared':
      return `${counted(remark.count, 'file')} not compared: ${WHY_NOT_COMPARED}.`;
    case 'line counts incomplete':
      return 'incomplete: stopped counting lines at the time limit; add a folder to the path';
    case 'same text':
      return 'The served text is the same in both.';
    case 'only cells moved':
      return 'The text is the same in both, apart from the addresses of cells that have moved.';
    case 'definitions not listed':
      return `${counted(remark.files, 'source file')} changed. Add a folder to the path, to see their changed definitions too.`;
    case 'history cut':
      return historyCutWords(remark);
    case 'coarse diff':
      return 'The texts are too unlike to align, so the diff replaces one with the other.';
    case 'how to read a commit':
      return `For a message and its files, read ${remark.history}/ID.`;
    case 'no commits':
      return `No commit of ${remark.history.name} touched it.`;
    default:
      return changeRemarkWords(remark);
  }
}

function historyCutWords({ history, advice }: Extract<Remark, { kind: 'history cut' }>): string {
  const { rules, log } = history;
  if (log?.isShallow)
    return 'Older commits may be missing: the clone is shallow. "git fetch --unshallow" there gets them.';
  const words = `Older commits may be missing: only the last ${withCommas(historyLimit(rules))} are indexed.`;
  return rules.history === 'all' ? words : `${words} ${advice.toAddWholeHistory(history)}`;
}

/** The counts, then the largest groups, up to `mostGroups` and within about `bytes`. */
function totalWords({ lines, files, isPartial, groups }: Total, mostGroups: number, bytes: number): string {
  const atLeast = isPartial ? 'at least ' : '';
  const lineCount =
    lines > MAX_TOTAL_LINES ? `over ${withCommas(MAX_TOTAL_LINES)} lines` : atLeast + counted(lines, 'line');
  const entries = groups.slice(0, mostGroups).map((group) => `${group.name} ${group.files}`);
  const shown = leadingWithin(entries, bytes, ', ');
  if (isPartial || shown.length < groups.length) shown.push('…');
  return `${lineCount} in ${atLeast}${counted(files, 'file')}; ${shown.join(', ')}`;
}

function scoreWords({ score, signals, priors, promoted }: Explanation): string {
  const named = (parts: Record<string, number>): string[] =>
    Object.entries(parts).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  const product = [`(${named(signals).join(' + ')})`, ...named(priors)].join(' × ');
  return `${score.toFixed(2)} = ${product}${promoted ? `; moved up for its ${promoted}` : ''}`;
}

/** A reply never spells out a root, so an absolute path is named by its last step. */
function partLabel({ path = '', section, query }: PartName): string {
  const shown = path.replace(/^\s*["'`]?([a-z]:)?[\\/](.*[\\/](?=.))?/i, '…/');
  return clipEnd(query ?? (section === undefined ? shown : `${shown}#${section}`), PART_NAME_BYTES);
}

/** As many as fit in about `bytes`. A constant whose value is long, or not known, has its place instead. */
function usesWords({ uses, isPartial }: Uses, bytes: number): string {
  const entries = uses.map(({ name, value, ...place }) =>
    value === undefined || bytesOf(value) > CONSTANT_BYTES || value.endsWith('…')
      ? `${name} ${spanText(place)}`
      : `${name} = ${value}`,
  );
  const shown = leadingWithin(entries, bytes, '; ');
  const rest = shown.length < uses.length ? [`${uses.length - shown.length} more`] : isPartial ? ['…'] : [];
  return `uses: ${[...shown, ...rest].join('; ')}`;
}
