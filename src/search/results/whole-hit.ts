/** Decides which lines of the best hit are shown whole, which most often saves the read that would follow. */
import { MAX_PASSAGE_LINES, WHOLE_HIT_TOKENS } from '../../limits.ts';
import { tokensOfNumbered } from '../../text/clip.ts';
import type { LineRange } from '../../text/lines.ts';
import { fileRangeOf } from '../../text/page.ts';
import { type Section, sectionsAround } from '../../text/section.ts';
import type { FileReader } from '../context.ts';
import type { TermFinder } from '../query/terms.ts';
import { filledRange, type PassageRef, readPassage } from '../retrieve/candidate.ts';
import { chooseLines, matchingHeading } from './excerpt.ts';

/**
 * The first of these that is short: the passage with the subsections of its matching heading, or with the rest of the
 * definition or section that answers; the passage; that definition or section alone.
 */
export function wholeSpan(files: FileReader, hit: PassageRef, finder: TermFinder): LineRange | undefined {
  const content = readPassage(files, hit);
  const passage = filledRange(content);
  const [best] = chooseLines(content, finder, 0);
  const answering = best && sectionsAround(content.outline, best.number).at(-1);
  const heading = matchingHeading(content.named, finder);
  const withPassage = ({ first, last }: LineRange): LineRange => ({
    first: Math.min(first, passage.first),
    last: Math.max(last, passage.last),
  });
  // A heading's own lines stop at its first subsection, so one that does not match brings no more than its passage.
  const isOpenEnded = answering?.kind === 'heading' && answering.last > passage.last;
  const spans = [
    ...(heading ? subsectionEnds(content.outline, heading).map((last) => withPassage({ ...passage, last })) : []),
    ...(answering && !isOpenEnded ? [withPassage(answering)] : []),
    passage,
    ...(answering && answering.first >= passage.first && answering.last <= passage.last ? [answering] : []),
  ];
  const { page } = files.details(hit.file);
  for (const { first, last } of spans) {
    const inFile = page ? fileRangeOf(page, { first, last }) : { first, last };
    if (Math.max(last - first, inFile.last - inFile.first) >= MAX_PASSAGE_LINES) continue;
    const lines = files.rankedLines(hit.file, first, last).map((line) => line.trim());
    if (tokensOfNumbered(lines) > WHOLE_HIT_TOKENS) continue;
    return {
      first: first + Math.max(0, lines.findIndex(Boolean)),
      last: first + Math.max(0, lines.findLastIndex(Boolean)),
    };
  }
  return undefined;
}

/** The lines at which a heading's text can be cut without cutting a subsection, the last first. */
function subsectionEnds(outline: readonly Section[], heading: Section): number[] {
  const latest = Math.min(heading.last, heading.first + MAX_PASSAGE_LINES);
  const inside = outline.filter(
    ({ kind, first, last }) => kind === 'heading' && first >= heading.first && last <= latest,
  );
  return [...new Set(inside.map(({ last }) => last))].sort((a, b) => b - a);
}
