/** Reads `FILE#Section`. A `#` may also be part of a name, so the path is first tried as it is. */
import type { ReadArguments } from './arguments.ts';
import { refusalOf } from './render/refusal-words.ts';
import type { CallRefusal } from './reply/refusal.ts';
import type { Reply } from './reply/reply.ts';

/** The refusals that say that a path names nothing. */
const NOT_FOUND: CallRefusal['kind'][] = [
  'no such path',
  'misspelled path',
  'glob matches nothing',
  'glob fits only projects',
  'unpaired bracket',
  'no such version',
  'no such commit',
  'in neither version',
  'past',
  'installed',
];
const MOST_SPLITS = 4;
const FILE_ENDING = /\.\w+(:[\d-]+)?$/;

export async function withSectionInPath<Answer extends { reply: Reply }>(
  args: ReadArguments,
  answer: (args: ReadArguments) => Promise<Answer>,
): Promise<Answer> {
  let refusal: unknown;
  for (const split of [undefined, ...splitsOf(args.path ?? '')]) {
    try {
      const found = await answer({ ...args, ...split });
      const { reply } = found;
      if (!split || args.section?.trim() !== ':history' || reply.kind !== 'read' || reply.content.kind !== 'file')
        return found;
      // The history of a section is that of its lines.
      const { range, content } = (await answer(split)).reply as typeof reply;
      const { first, last } = (content.kind === 'file' && content.inFile) || {
        first: range.start_line,
        last: range.end_line,
      };
      return await answer({ ...args, path: `${reply.path}:${first}-${last}` });
    } catch (error) {
      if (!NOT_FOUND.some((kind) => kind === refusalOf(error)?.kind)) throw error;
      // Suggestions are best for the part that looks like a file's path.
      if (!split || FILE_ENDING.test(split.path)) refusal = error;
    }
  }
  throw refusal;
}

/** In `C#/a.cs` the `#` ends a folder's name, but `api.yaml#/orders` has a section. */
function splitsOf(given: string): { path: string; section: string }[] {
  const whole = given.trim().replace(/^(["'`])(.*)\1$/, '$2');
  return Array.from(whole.matchAll(/(?<!#)#/g), ({ index }) => ({
    path: whole.slice(0, index),
    section: whole.slice(index + 1).trim(),
  }))
    .filter(({ path, section }) => section !== '' && (FILE_ENDING.test(path) || !/^[\\/]/.test(section)))
    .slice(0, MOST_SPLITS);
}
