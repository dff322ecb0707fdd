/** Finds the words in which a project, or one of its modules, says what it is. */
import { bytesOf } from '../../text/clip.ts';

/** Under any other heading than the first, only these say what the thing is. */
const INTRODUCTION =
  /^(about|overview|intro(duction)?|description|summary|what(’s|'s| is)\b.*|概要|はじめに|説明|目的|.*とは|これは何)[?？]?$/i;
/** A sentence that sends the reader elsewhere, or tells them what to do. */
const DIRECTION =
  /^(see|refer|read|visit|check|run|follow|note|warning|important|if you|for (more|details)|to (install|get))\b|\b(please|the following)\b|(ください|下さい|[:：])[。.]?$|以下の|下記の|こちら/i;
const NOT_PROSE = /^---\n[\s\S]*?\n---\n|<!--[\s\S]*?-->|^```[\s\S]*?^```|^(\.\. .*| +:\w+:.*|\[[^\]]*\]: .*)$/gm;
/** A table, a list, an alert or indented code. */
const NOT_A_PARAGRAPH = /^\s*(\||[-+*] |\d+\. |> ?\[!)|^\n*( {4}|\t)\s*[^\s<]/;
const HEADING = /^(?:[#=]+ +(.*)|(.*\S.*)\n[=~*-]{3,})$|<h[12]\b[^<>]*>([\s\S]*?)<\/h[12]>/gm;
const PICTURE_OR_TAG = /!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])|<[^<>]*>|\|[\w -]+\|/g;
const LINK = /\[([^[\]]*)\](\([^)]*\)|\[[^\]]*\])/g;
/** As package.json, composer.json, TOML, mix.exs, a gemspec and a POM write it. */
const MANIFEST_DESCRIPTION =
  /^[ \t]{0,8}(?:"?description"? *[=:]|\w+\.summary *=) *(["'])(.+)\1,?$|<description>([^<$]+)<\/description>/im;
const README_CHARS = 8000;
const LEAST_BYTES = 20;

/** The README's opening words, or else a manifest's description. The README's title leads where it adds to them. */
export function summarize(name: string, readme: string, manifests: readonly string[]): string | undefined {
  const { title, opening } = readOpening(readme);
  const words = opening ?? manifests.map(readDescription).find(Boolean);
  const isTitleTelling = opening ? bytesOf(title) >= LEAST_BYTES : title.toLowerCase() !== name.toLowerCase();
  return [isTitleTelling && !words?.includes(title) && title, words].filter(Boolean).join(': ') || undefined;
}

function readOpening(readme: string): { title: string; opening?: string } {
  const text = readme.slice(0, README_CHARS).replace(NOT_PROSE, '');
  const headings = [...text.matchAll(HEADING)];
  const names = headings.map(([, ...forms]) => plainText(forms.join('')));
  const bodies = headings.map(({ index, 0: whole }, at) => text.slice(index + whole.length, headings[at + 1]?.index));
  const opening = [
    text.slice(0, headings[0]?.index),
    ...bodies.filter((_, at) => at === 0 || INTRODUCTION.test(names[at])),
  ]
    .flatMap((body) => body.split(/\n\s*\n/))
    .map(statements)
    .find((paragraph) => bytesOf(paragraph) >= LEAST_BYTES);
  return { title: INTRODUCTION.test(names[0] ?? '') ? '' : (names[0] ?? ''), opening };
}

/** The sentences of a paragraph that state something. A row of links has none. */
function statements(paragraph: string): string {
  const text = plainText(paragraph);
  const isOnlyLinks = !/\p{L}/u.test(paragraph.replace(PICTURE_OR_TAG, '').replace(LINK, ''));
  if (isOnlyLinks || NOT_A_PARAGRAPH.test(paragraph) || / [|·•] /.test(text)) return '';
  return text
    .split(/(?<=[.!?] |[。．])/)
    .filter((sentence) => !DIRECTION.test(sentence.trim()))
    .join('')
    .trim();
}

function plainText(markup: string): string {
  return markup
    .replace(/<br\b[^<>]*>/g, ' ')
    .replace(PICTURE_OR_TAG, '')
    .replace(LINK, '$1')
    .replace(/[*`]|^\s*>/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function readDescription(manifest: string): string | undefined {
  const [, , quoted, inElement] = MANIFEST_DESCRIPTION.exec(manifest) ?? [];
  return (quoted ?? inElement)?.replace(/\s+/g, ' ').trim();
}
