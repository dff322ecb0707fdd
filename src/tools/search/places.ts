import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import type { FileInfo, Searcher } from '../../search/searcher.ts';
import { clipEnd } from '../../text/clip.ts';
import { Trait } from '../../text/file-traits.ts';
import { sectionsAround, TRAIL_SEPARATOR } from '../../text/section.ts';
import { headerRowOf, TITLE_BYTES, titleOf } from '../title.ts';

/** Names the sections that hold some lines of a file, so that the reader can ask for one of them. */
export function titleOfLines(searcher: Searcher, file: FileInfo, numbers: readonly number[]): string {
  const { outline } = searcher.details(file);
  const firstLines = new Map<string, number>();
  for (const number of numbers) {
    const title = titleOf(outline, number);
    if (!firstLines.has(title)) firstLines.set(title, number);
  }
  const places = [...firstLines];
  if (!(file.traits & Trait.extracted)) {
    // A lone section is named with the one around it, as a method is with its class.
    const depth = places.length === 1 ? 2 : 1;
    const names = places.flatMap(([, number]) => sectionsAround(outline, number).slice(-depth)).map(({ name }) => name);
    return clipEnd(depth > 1 ? names.join(TRAIL_SEPARATOR) : [...new Set(names)].join('; '), TITLE_BYTES);
  }
  // A document's line numbers mean nothing to a person, so its hit names the sheets, slides or pages, and the columns.
  const names = places.map(([title, number]) => (places.length > 1 ? `${title} (from ${number})` : title));
  const headers = new Set(numbers.map((number) => headerRowOf(outline, number)));
  // Sheets that are made from one template have the same header.
  const texts = new Set([...headers].map((header) => header && searcher.read(file, header, header)[0]));
  const [header] = texts.size === 1 ? texts : [];
  const columns = header ? [`header ${header}`] : [];
  return clipEnd([...names, ...columns].filter(Boolean).join('; '), 2 * EXCERPT_LINE_BYTES.exact);
}
