/** Tells a model which projects there are before its first call: in the server's instructions, and in a description. */
import { bytesOf } from '../text/clip.ts';
import { someOf } from '../text/phrases.ts';
import type { IndexAccess } from '../tools/index-access.ts';

/** Codex shows a model this much of the first line of a server's instructions, and nothing else, until the model asks for the tools. */
const MAX_INSTRUCTIONS_CHARS = 250;
/** What the names may add to every request that a client sends its model. */
const NAME_TOKENS = { instructions: 46, description: 61 };
const MAX_NAMES = 30;

/** One line that names the projects, says when to use them, and says whose docs to search in Japanese. */
export function instructionsFor(access: IndexAccess): string {
  const [names, japanese] = [access.projectNames(), access.japaneseProjectNames()];
  const lines = names.slice(0, MAX_NAMES).map((_, at) => ` (${someOf(names, at + 1)})`);
  // The names matter most, so whose docs are Japanese is spelt out only if all of them fit too.
  const whose = japanese.length === names.length ? ['all'] : ['some', japanese.join(', ')];
  const languages = japanese.length > 0 ? whose.map((words) => ` Docs in Japanese: ${words}.`) : [''];
  const choices = [
    ...['', ...lines].map((which) => [which, languages[0]]),
    [lines.at(-1) ?? '', languages.at(-1) ?? ''],
  ];
  const word = ([which, language]: string[]): string =>
    `Docs and code of other projects${which}. When a task involves them, use search_files.${language}`;
  const fits = (choice: string[]): boolean =>
    word(choice).length <= MAX_INSTRUCTIONS_CHARS && estimateTokens(choice.join('')) <= NAME_TOKENS.instructions;
  return word(choices.findLast(fits) ?? choices[0]);
}

/**
 * The end of the search tool's description, since some clients never show a model the instructions. An agent that
 * takes the projects for local files looks for them with its shell. One of them may be the folder that it works in.
 */
export function projectsSentence(access: IndexAccess): string {
  const names = access.projectNames();
  const lists = names.slice(0, MAX_NAMES).map((_, at) => someOf(names, at + 1));
  const list = lists.findLast((list) => estimateTokens(list) <= NAME_TOKENS.description);
  return `Projects (outside your working folder, unless it is one): ${list ?? 'read_file lists them'}.`;
}

/** Real names take 0.75 to 1.1 times this. A tokenizer's tables would take longer to load than the whole server. */
function estimateTokens(text: string): number {
  const pieces = text.match(/[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|\d{1,3}| (?=\d)|\S/gu) ?? [];
  return pieces.reduce((sum, piece) => sum + (bytesOf(piece) === piece.length ? 1 : bytesOf(piece) - 1), 0);
}
