/** Words a commit's patch, the history of some lines, and the remarks that come with those and with a search of changes. */

import { sum } from '../../collections.ts';
import { MAX_PATCH_BYTES, MAX_PATCH_FILES, PAST_TIME_MS } from '../../limits.ts';
import type { HistoryEntry, LinesDiff } from '../../past/file-history.ts';
import { clipEnd } from '../../text/clip.ts';
import type { Lines } from '../../text/lines.ts';
import { counted, someOf } from '../../text/phrases.ts';
import type { ChangeContent, ChangeRemark, FilePatch } from '../reply/change-reply.ts';
import { hunkHeading, unifiedDiff } from './unified-diff.ts';

const SUBJECT_BYTES = 80;
const NAME_BYTES = 40;
const ORIGINS_BYTES = 420;
const PATH_BYTES = 160;
const NAMES_SHOWN = 3;

const TIME_LIMIT = `the ${PAST_TIME_MS / 1000} s limit`;

export function wordChangeContent(content: ChangeContent): { title: string; lines: Lines } {
  if (content.kind === 'patch') {
    return {
      title: content.message.length > 0 ? 'commit' : 'diff',
      lines: joinLines([content.message, ...content.files.map(patchLines)]),
    };
  }
  const { file, first, last, history } = content;
  const uncommitted = history.uncommitted ? ['uncommitted', ...diffLines(history.uncommitted)] : [];
  return {
    title: `history of ${first === last ? `line ${first}` : `lines ${first}-${last}`}`,
    lines: [...uncommitted, ...history.entries.flatMap((entry) => entryLines(entry, file))],
  };
}

/** A hit's title. */
export function changeTitle(date: string, subject: string, isInServed: boolean): string {
  return isInServed ? `${date} ${subject}` : `${date} ${clipEnd(subject, SUBJECT_BYTES)} (not in HEAD)`;
}

function patchLines({ before, after = before, diff }: FilePatch): Lines {
  return unifiedDiff(after ?? '', diff, before);
}

function joinLines(parts: readonly Lines[]): Lines {
  return {
    length: sum(parts.map(({ length }) => length)),
    slice(start, end) {
      let passed = 0;
      return parts.flatMap((part) => {
        const [from, to] = [Math.max(0, start - passed), Math.min(part.length, end - passed)];
        passed += part.length;
        return from < to ? part.slice(from, to) : [];
      });
    },
  };
}

function entryLines({ id, date, author, subject, after, diffs }: HistoryEntry, file: string): string[] {
  return [
    `${id}  ${date}  ${author}  ${subject}`,
    ...diffs.flatMap((diff) => diffLines(diff, after === file ? undefined : after)),
  ];
}

function diffLines(diff: LinesDiff, formerName?: string): string[] {
  return [[hunkHeading(diff), formerName].filter(Boolean).join(' '), ...diff.lines];
}

export function changeRemarkWords(remark: ChangeRemark): string {
  switch (remark.kind) {
    case 'release': {
      const { release, isInServed, merges } = remark;
      const named = merges.map(({ id, date, subject }) => `${id} ${date} ${clipEnd(subject, SUBJECT_BYTES)}`);
      return [
        release === undefined ? 'In no release.' : `First release: ${clipEnd(release, SUBJECT_BYTES)}.`,
        ...(isInServed ? [] : ['Not in HEAD.']),
        ...(named.length > 0 ? [`Merged by ${named.join(', and then by ')}`] : []),
      ].join(' ');
    }
    case 'origins': {
      const origins = remark.origins.map(({ id, author, release }) => {
        const shipped = release === undefined ? 'in no release' : `first in ${clipEnd(release, NAME_BYTES)}`;
        return `${id} by ${clipEnd(author, NAME_BYTES)}, ${shipped}`;
      });
      return `commits: ${clipEnd(origins.join('; '), ORIGINS_BYTES)}`;
    }
    case 'patch cut':
      return `incomplete: no patch for the last ${counted(remark.count, 'file')}, since one call reads up to ${MAX_PATCH_FILES} files, ${MAX_PATCH_BYTES / 2 ** 20} MiB and ${PAST_TIME_MS / 1000} s; add a folder, file or glob, as in ${clipEnd(remark.example, PATH_BYTES)}`;
    case 'sides not served':
      return `${counted(remark.count, 'file')} left out: too large, or not readable as text, before or after.`;
    case 'only stored':
      return 'The repository is out of reach of this server, so this is only what is stored.';
    case 'version out of reach':
      return 'No tag or remote branch leads to this version, so this is the stored history of the whole file.';
    case 'commit out of reach':
      return 'Its patch is not served, so this is only what is stored.';
    case 'how to read a patch':
      return `For a commit's message, patch and first release, read ${remark.history}/ID.`;
    case 'former names': {
      const names = remark.names.map(({ path, until }) => `${clipEnd(path, PATH_BYTES)} before ${until}`);
      return `It was ${someOf(names, NAMES_SHOWN)}.`;
    }
    case 'lines not traced':
      return 'Git does not hold this file as lines of text, so this is the history of the whole file.';
    case 'never committed':
      return 'No commit of this repository has the file: it is new, or in a submodule.';
    case 'older commits':
      if (remark.cause === 'shallow') return 'Older commits are missing: the clone is shallow.';
      if (remark.cause === 'missing objects')
        return 'incomplete: the repository lacks an object that older commits need';
      return `incomplete: stopped at ${TIME_LIMIT}; ${remark.older ? `for older commits, read ${remark.older} with the same section` : 'make the same call again, or name an older version'}`;
    case 'documents not searched':
      return `${counted(remark.count, 'changed document')} not searched. To search one, add its path.`;
    case 'no change matches':
      return 'No match in the lines that commits added or removed. Try a shorter string, or mode=regex with (?i).';
    case 'search stopped':
      return `incomplete: stopped at ${TIME_LIMIT}; go on with path="${remark.path}" offset=${remark.offset}. A folder or file after the path is quicker`;
  }
}
