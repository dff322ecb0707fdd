/** Colours code off the page's thread. It gives lengths and kinds, so that no text of a file is ever parsed as HTML. */
import hljs from 'highlight.js/lib/core';
import { LANGUAGES, languageOf } from './file/languages.ts';

export interface ColourRequest {
  id: number;
  path: string;
  /** Each is lines that follow one another. */
  texts: (readonly string[])[];
}

export interface ColourAnswer {
  id: number;
  /** For each line of each text, its runs, as `6:keyword 1: 4:title `. Absent if the language is not known. */
  colours?: string[][];
}

const PIECE = /<span class="(?:hljs-([\w-]+))?[^"]*">|<\/span>|\n|[^<\n]+/g;

function colourLines(lines: readonly string[], language: string): string[] {
  const coloured = [''];
  const open: string[] = [];
  for (const [piece, kind = ''] of hljs.highlight(lines.join('\n'), { language }).value.matchAll(PIECE)) {
    if (piece === '\n') coloured.push('');
    else if (piece === '</span>') open.pop();
    else if (piece.startsWith('<')) open.push(kind);
    else coloured[coloured.length - 1] += `${piece.replace(/&[^;]+;/g, '&').length}:${open.at(-1) ?? ''} `;
  }
  return coloured;
}

async function colour({ path, texts }: ColourRequest): Promise<string[][] | undefined> {
  const language = languageOf(path);
  if (!language) return undefined;
  const [, , embedded = []] = LANGUAGES[language];
  for (const name of [language, ...embedded]) {
    const [, load] = LANGUAGES[name];
    if (!hljs.getLanguage(name)) hljs.registerLanguage(name, (await load()).default);
  }
  return texts.map((lines) => colourLines(lines, language));
}

addEventListener('message', async ({ data }: MessageEvent<ColourRequest>) => {
  postMessage({ id: data.id, colours: await colour(data).catch(() => undefined) } satisfies ColourAnswer);
});
