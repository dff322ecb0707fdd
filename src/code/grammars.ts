/** Which grammar reads a file, and which part of the file it reads. Nothing here loads a parser. */

const EXTENSIONS = {
  'c-sharp': ['cs'],
  go: ['go'],
  java: ['java'],
  kotlin: ['kt', 'kts'],
  php: ['php'],
  python: ['py', 'pyi'],
  ruby: ['rb'],
  // This grammar reads JavaScript too, with or without JSX.
  tsx: ['tsx', 'js', 'jsx', 'mjs', 'cjs'],
  typescript: ['ts', 'mts', 'cts', 'vue'],
};

export type Grammar = keyof typeof EXTENSIONS;

export const GRAMMARS = Object.keys(EXTENSIONS) as Grammar[];

const BY_EXTENSION = new Map(
  GRAMMARS.flatMap((grammar) => EXTENSIONS[grammar].map((extension) => [extension, grammar] as const)),
);

export function grammarFor(path: string): Grammar | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '');
}

/** Whether `usages` works out what the names in this file refer to. */
export function isResolved(path: string): boolean {
  return (grammarFor(path) ?? 'ruby') !== 'ruby';
}

/** The `in` or `out` before a type parameter, which is a syntax error to the TypeScript grammar. */
const VARIANCE = /(?<=<|, |^[ \t]{1,16})(?:in out|in|out)(?= [A-Z]\w*(?: extends | = |[,>]))/gm;

/** What to parse of a file. Spaces replace what the grammar cannot read, such as a Vue template, so offsets stay. */
export function codeIn(path: string, text: string): string {
  if (/\.[cm]?tsx?$/i.test(path)) return text.replace(VARIANCE, (word) => ' '.repeat(word.length));
  if (!/\.vue$/i.test(path)) return text;
  let isScript = false;
  return text
    .split(/(^<script\b[^<>]{0,500}>|<\/script>)/m)
    .map((part, at) => {
      const isTag = at % 2 === 1;
      if (isTag) isScript = part !== '</script>';
      return isScript && !isTag ? part : part.replace(/[^\n]/g, ' ');
    })
    .join('');
}
