/** The words of each refusal, which name the cause and the next step, and the text that a client gets for an error. */
import { MAX_ARGUMENT_CHARS, MAX_PARTS, MAX_REGEX_STEPS, MIN_REPLY_BYTES } from '../../limits.ts';
import { Problem, UsageProblem } from '../../problem.ts';
import type { UnreadFile } from '../../search/searcher.ts';
import { bytesOfLines, clipEnd } from '../../text/clip.ts';
import { counted, listWithin, someOf } from '../../text/phrases.ts';
import type { ArgumentFault, CallRefusal, LookupRefusal, UsageRefusal } from '../reply/refusal.ts';
import { dependencyRefusalWords } from './dependency-words.ts';
import { installedRefusalWords } from './installed-words.ts';
import { sectionLabel, shortOutline } from './labels.ts';
import { pastRefusalWords } from './past-refusal-words.ts';
import { anyDepthHint, bracketed, ONLY_OUTERMOST, projectGlobAdvice, WHY_NOT_COMPARED } from './remark-words.ts';

/** The room for each kind of list. */
const BYTES = { paths: 700, sections: 700, unreadFiles: 300, versions: 240 };

const UNREAD_NEXT_STEPS: Record<string, string | undefined> = {
  'too large': 'The user can raise maxFileBytes, or for a document maxDocumentBytes, in a config.',
  binary: 'Only text and documents are read.',
  encoding: 'The user can name its encoding in a config.',
  'missing object':
    'The repository lacks its content, and a server fetches nothing. The user can check it with "git fsck", or index a full clone if it is a partial one.',
  'LFS pointer': 'Git holds only a pointer to its content.',
};

/** What other regex engines have and RE2 does not, by the piece that its parser stops at. */
const UNSUPPORTED_SYNTAX = [
  { construct: /^\(\?<?[=!]/, words: 'look-ahead and look-behind are not supported' },
  { construct: /^\\[1-9k]|^\(\?P=/, words: 'back-references are not supported' },
  { construct: /^\(\?>/, words: 'atomic groups are not supported' },
  { construct: /^[*+?}]\+$|\}\+$/, words: 'possessive quantifiers are not supported' },
  { construct: /^\\u/, words: 'write a code point as \\x{3042}' },
];

/** The error that carries a refusal out of a tool, with its words as the message. */
type RefusedCall = Problem & { refusal: CallRefusal };

export function refuse(refusal: LookupRefusal): RefusedCall {
  return Object.assign(new Problem(lookupWords(refusal)), { refusal });
}

export function refuseUsage(refusal: UsageRefusal): RefusedCall {
  return Object.assign(new UsageProblem(usageWords(refusal)), { refusal });
}

export function refusalOf(error: unknown): CallRefusal | undefined {
  return (error as Partial<RefusedCall> | undefined)?.refusal;
}

/** A tool's error is bracketed like a remark, and a protocol error is not. Either fits the lowest limit that can be set. */
export function errorText(error: unknown, form: 'tool result' | 'protocol error'): string {
  // Any other error's message may hold a path of this machine.
  const { message, remarks } =
    error instanceof Problem
      ? error
      : new Problem(
          'The server failed unexpectedly; its log on stderr has the cause. Try again, or rebuild the index.',
        );
  const words = clipEnd(message, MIN_REPLY_BYTES - '[]'.length - bytesOfLines(remarks));
  return [form === 'tool result' ? bracketed(words) : words, ...remarks].join('\n');
}

function usageWords(refusal: UsageRefusal): string {
  switch (refusal.kind) {
    case 'invalid arguments':
      return refusal.faults.map(faultWords).join(' ');
    case 'context when ranked':
      return 'context is not for ranked search. Add mode=usages, exact or regex; or drop it, and read a hit.';
    case 'context without lines':
      return 'files_only shows no lines, so it takes no context. Drop one of them.';
    case 'nothing to explain':
      return '--explain shows the scores of ranked hits. Drop it, or drop --mode and --files-only.';
    case 'query of several lines':
      return `${refusal.mode} search matches within one line. Search for a single line, or give path a line for each query.`;
    case 'usages without a name':
      return 'usages needs a name as its query.';
    case 'too many parts':
      return `One call takes up to ${MAX_PARTS} ${refusal.what}, and this has ${refusal.count}. Send the rest in another call.`;
    case 'regex too large':
      return `The regex expands to over ${MAX_REGEX_STEPS} steps. Lower its {n} repeat counts, or use + or *.`;
    case 'invalid regex': {
      const { piece, description } = refusal.syntax;
      const cause = UNSUPPORTED_SYNTAX.find(({ construct }) => construct.test(piece))?.words ?? description;
      const place = piece === '' ? '' : ` at \`${clipEnd(piece, 80)}\``;
      return `Invalid regex${place}: ${cause}. The syntax is RE2's; for plain text use mode=exact.`;
    }
    case 'unpaired bracket':
      return `The glob's ${refusal.open} and ${refusal.close} do not pair up. Write it as in *.{md,txt} or v[12]/**.`;
    case 'section without a file':
      return "section needs a file's path. To find the file, give the name to search_files.";
    case 'start past the end':
      return `start_line is past the end: there are ${counted(refusal.lineCount, 'line')}.`;
    case 'end before start':
      return 'end_line is before start_line. Swap them, or leave end_line out.';
    case 'column past the end':
      return `start_column is past the end: the line has ${counted(refusal.characterCount, 'character')}.`;
  }
}

function faultWords(fault: ArgumentFault): string {
  return fault.kind === 'unknown'
    ? `There is no argument "${clipEnd(fault.name, 40)}"; use ${fault.known.join(', ')}.`
    : `${fault.name} ${fault.requirement}.`;
}

function lookupWords(refusal: LookupRefusal): string {
  switch (refusal.kind) {
    // The index
    case 'no index':
      return `There is no index yet. ${refusal.advice.toBuildFirst()}`;
    case 'being built': {
      const { progress } = refusal;
      const builder = typeof progress === 'string' ? ' by another process' : '';
      const stage =
        typeof progress === 'object' ? ` (${progress.filesRead} of ${progress.filesToRead} files read)` : '';
      return `The index is being built${builder}${stage}. Ask again in a few seconds.`;
    }
    case 'cannot be built': {
      const { cause, unreachable } = refusal;
      const reason = cause ?? (unreachable.length > 0 && `the source is unreachable for ${someOf(unreachable, 6)}.`);
      return `The index cannot be built${reason ? `: ${reason}` : "; the server's log has the cause."}`;
    }
    case 'being repaired':
      return 'The index is damaged, and is being built again. Ask again in a moment.';
    case 'empty index':
      return 'The index has no project, since its hosts have no repository that the config admits. The build says why.';
    case 'no visible project':
      return 'The index has none of the projects that this server is limited to. Build them, or correct the names.';
    case 'no project for user':
      return 'The user is signed in, but none of their groups may see a project here. Whoever runs this server can grant one.';

    // Paths
    case 'unread file':
      return unreadFileWords(refusal.file);
    case 'unread files': {
      const entries = refusal.files.map(({ path, reason }) => `${path} (${reason})`);
      const list = listWithin(entries, BYTES.unreadFiles, counted(entries.length, 'file'));
      return `No file there is indexed. Skipped for their format or size: ${list}. Read one for its reason.`;
    }
    case 'glob fits only projects':
      return `No indexed file matches that path. ${projectGlobAdvice(refusal)}`;
    case 'glob matches nothing':
      return `No indexed file matches that path. A glob starts with a project's name or "*/", or has no "/" at all.${anyDepthHint(refusal)}`;
    case 'misspelled path':
      return `No such path in the index.${anyDepthHint(refusal)} Did you mean: ${refusal.suggestions.join(', ')}`;
    case 'no such path': {
      const advice = refusal.project
        ? `Read "${refusal.project}/" to list that project.`
        : `A path starts with a project's name (${someOf(refusal.projects, 8)}); read "NAME/" to list one.`;
      return `No such path in the index. ${advice}${anyDepthHint(refusal)}`;
    }

    // Sections
    case 'section of several files':
      return `section needs one file's path, such as: ${listWithin(refusal.paths, BYTES.paths, 'one from this list')}`;
    case 'section in no file':
      return refusal.timedOut
        ? 'The time ran out before that section was found. Give a narrower path.'
        : 'No file there has a definition or heading of that name. Give it to search_files, with mode=usages if it is a name.';
    case 'no sections':
      return 'That file has no sections. Read it with start_line and end_line.';
    case 'section not in incomplete outline':
      return `Not found, but ${ONLY_OUTERMOST}.`;
    case 'no such section':
      return refusal.near.length > 0
        ? `No such section. Did you mean: ${refusal.near.map(sectionLabel).join('; ')}`
        : `No such section. The file has: ${shortOutline(refusal.sections, BYTES.sections)}`;

    // Versions and history
    case 'past':
      return pastRefusalWords(refusal.project, refusal.refusal);
    case 'outside git':
      return `${refusal.project} has no history or versions, since it was not indexed from a git commit.`;
    case 'history not indexed':
      return `The history of ${refusal.project.name} is not indexed. ${refusal.advice.toAddWholeHistory(refusal.project)}`;
    case 'no such commit': {
      const { history, advice } = refusal;
      const nextStep = history.rules.history === 'all' ? '' : ` ${advice.toAddWholeHistory(history)}`;
      return `No such commit in ${history.name}, or several. Read ${history.name} for their ids.${nextStep}`;
    }
    case 'no such version': {
      const { project, known, missing, advice } = refusal;
      // The list is kept short to leave room for the command, which is of no use if it is cut.
      const shown = known.filter((_, at) => at === 0 || bytesOfLines(known.slice(0, at + 1)) <= BYTES.versions).length;
      const which = known.length > 0 ? `The known ones are ${someOf(known, shown)}` : `${project.name} has none`;
      if (missing === undefined) return `No such version. ${which}.`;
      if (missing.kind === 'commit') return `No such version. ${which}. ${advice.toAddWholeHistory(project)}`;
      const whole = project.rules.history === 'all' ? '' : ' (--history all serves every tag)';
      return `No such version. ${which}${whole}. ${advice.toAddVersion(project, missing.name)}`;
    }
    case 'comparison searched':
      return 'A comparison can only be read. Give it to read_file, or search one version.';
    case 'in neither version':
      return `Neither version has that path. Read ${refusal.comparison} for the files that differ.`;
    case 'comparison timed out':
      return `The comparison hit the time limit. Add a folder, as in ${refusal.comparison}/src.`;
    case 'not comparable':
      return `That file cannot be compared: it is, ${WHY_NOT_COMPARED}. Read it in the version that serves it.`;

    // Dependencies
    case 'not a dependency':
    case 'several pins':
    case 'pin not served':
    case 'pin timed out':
      return dependencyRefusalWords(refusal);
    case 'installed':
      return installedRefusalWords(refusal.project, refusal.refusal);

    // Resources
    case 'no such resource':
      return `No such resource. Give a URI as ${refusal.uriStart}project/path.`;
    case 'not completable':
      return `Only the path of ${refusal.uriTemplate} can be completed.`;
    case 'completion too long':
      return `path is over the limit of ${MAX_ARGUMENT_CHARS} characters. Send a shorter one.`;
  }
}

function unreadFileWords({ path, reason, detail }: UnreadFile): string {
  const notIndexed = `${clipEnd(path, BYTES.unreadFiles)} is not indexed`;
  const nextStep = UNREAD_NEXT_STEPS[reason];
  if (nextStep) return `${notIndexed} (${reason}${detail ? `: ${detail}` : ''}). ${nextStep}`;
  // A document's reader gives whole sentences, with the next step.
  return `${notIndexed} (${reason}). ${detail ?? ''}`.trimEnd();
}
