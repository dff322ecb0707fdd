import type { IndexedFile } from '../../store/snapshot.ts';
import { bytesOf, clipLine } from '../../tools/clip.ts';
import type { Hit } from '../../tools/hits.ts';
import { headerRowOf, titleOf } from '../../tools/title.ts';
import type { TermFinder } from '../query/term-finder.ts';
import type { PassageContent } from '../rerank/passage-reader.ts';
import { chooseLines, LEAST_LINE_BYTES, LINE_BYTES } from './lines.ts';

const NUMBER_BYTES = 8;

/** A passage as a hit: its range, its title, and the lines that answer, for any budget of bytes. */
export function excerptOf(
  { shard, slot, path }: IndexedFile,
  content: PassageContent,
  finder: TermFinder,
): (bytes: number) => Hit {
  const { outline, named } = content;
  const texts = content.text.split('\n');
  const isFilled = (text: string): boolean => text.trim() !== '';
  const first = content.first + Math.max(0, texts.findIndex(isFilled));
  const last = content.first + Math.max(0, texts.findLastIndex(isFilled));
  const chosen = chooseLines(content, finder);
  const anchor = chosen[0]?.number ?? first;
  const title = titleOf(outline, anchor) || titleOf(outline, named.find(({ line }) => line > anchor)?.line ?? anchor);
  const header = headerRowOf(outline, anchor);
  const headerText = header === undefined ? '' : shard.lines(slot, header, header)[0];

  return (bytes) => {
    const lines: Hit['lines'] = [];
    let room = bytes;
    for (const { number, text, focus } of chosen) {
      if (number === header || (lines.length > 0 && room < Math.min(bytesOf(text), LEAST_LINE_BYTES))) continue;
      const shown = clipLine(text, focus, Math.min(LINE_BYTES, room));
      lines.push({ number, text: shown });
      room -= bytesOf(shown) + NUMBER_BYTES;
    }
    if (header !== undefined)
      lines.push({ number: header, text: clipLine(headerText, 0, Math.min(LINE_BYTES, bytes)) });
    return { path, first, last, title, lines: lines.sort((a, b) => a.number - b.number) };
  };
}
