/** The words of the refusals that come from reading a repository at call time. None repeats what the client asked for. */
import { MAX_MOUNTED_BYTES, MAX_MOUNTED_FILES, PAST_TIME_MS } from '../../limits.ts';
import type { Oversize, PastRefusal } from '../../past/past-refusal.ts';
import { counted, listWithin } from '../../text/phrases.ts';

const LIST_BYTES = 300;
const SHALLOW = ' The clone is shallow: the user can get the rest with "git fetch --unshallow --tags".';

const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 1024 / 1024)} MiB`;

export function pastRefusalWords(project: string, refusal: PastRefusal): string {
  switch (refusal.kind) {
    case 'out of reach':
      return `The repository of ${project} is out of reach of this server, so only what is stored can be read. Read "${project}" for its stored versions and history.`;
    case 'unknown ref': {
      const { newest, isShallow } = refusal;
      const refs = newest.length > 0 ? ` The newest are ${listWithin(newest, LIST_BYTES, 'long names')}.` : '';
      return `No such version or commit in ${project}. Give a tag, a branch of the main remote, HEAD, 7 or more digits of a commit id, or ID^.${refs}${isShallow ? SHALLOW : ''}`;
    }
    case 'ambiguous id':
      return `Several commits of ${project} start with that id. Give more of its digits.`;
    case 'unknown commit':
      return `No such commit in ${project}@history, or it changed no served file there. Give 7 or more digits of its id. With no path after the id, it lists its files.`;
    case 'changes need a pattern':
      return `${project}@changes is the lines that commits added or removed. Search it with mode=exact or mode=regex. For commits' messages, use ${project}@history.`;
    case 'no parent':
      return `That commit has no parent in ${project}.${refusal.isShallow ? SHALLOW : ' Read it without the ^.'}`;
    case 'no common ancestor':
      return `Those versions of ${project} have no commit in common. Compare them with two dots.${refusal.isShallow ? SHALLOW : ''}`;
    case 'missing objects':
      return refusal.isPartial
        ? `The repository of ${project} is a partial clone that lacks what is needed, and a server fetches nothing. The user can index a full clone, or its URL.`
        : `Git cannot read what is needed from the repository of ${project}: an object is missing or damaged. The user can check it with "git fsck"; the server's log has git's message.`;
    case 'out of time':
      return `incomplete: git had not finished with ${project} at the ${PAST_TIME_MS / 1000} s limit. What it read is kept, so ask again. If that gets no further, the user should check that git answers in that repository.`;
    case 'too much output':
      return `That part of ${project} is too large to be read in one call. Add a folder or a file to the path.`;
    case 'too many refs':
      return `That names ${refusal.count} versions of ${project}, and one call reads up to ${refusal.most}. Name fewer.`;
    case 'too large to mount':
      return `${oversizeWords(refusal)} The user can also store a version with --versions.`;
  }
}

export function oversizeWords({ files, bytes, folders }: Oversize): string {
  const example = folders.length > 0 ? `, such as ${listWithin(folders, LIST_BYTES, 'one of its folders')}` : '';
  return `That is ${counted(files, 'file')} and ${mebibytes(bytes)}, and one call reads up to ${MAX_MOUNTED_FILES} files and ${mebibytes(MAX_MOUNTED_BYTES)} that are not stored. Narrow the path to a folder${example}.`;
}
