import { MENTION, withoutPeople } from '../comment-text.ts';
import type { Part } from '../office/office-file.ts';
import { child, children, type Element } from '../office/xml.ts';
import { parseArea } from './address.ts';
import { unescaped } from './cell-values.ts';
import { inReadingOrder, type Position } from './floating.ts';
import type { Grid } from './grid.ts';

export interface CellComment extends Position {
  text: string;
}

/** The names of those who wrote, or are mentioned in, a workbook's threaded comments. */
export function peopleOf(workbook: Part): string[] {
  const people = workbook.related('person').flatMap((part) => children(part.read('personList'), 'person'));
  return people.map(({ attributes }) => attributes.displayName);
}

/** The notes and threaded comments on a sheet's visible cells, from the top down. */
export function readComments(sheet: Part, grid: Grid, people: string[]): CellComment[] {
  const posts = sheet
    .related('threadedComment')
    .flatMap((part) => children(part.read('ThreadedComments'), 'threadedComment'))
    .map((post) => ({ ref: post.attributes.ref, text: withoutPeople(postText(post), people) }));
  // For older programs, each thread is copied into a note, with its mentions spelt out.
  const threaded = new Set(posts.map(({ ref }) => ref));
  const notes = sheet.related('comments').flatMap((part) => {
    const root = part.read('comments');
    const names = [...people, ...children(child(root, 'authors'), 'author').map(({ text }) => text)];
    return children(child(root, 'commentList'), 'comment')
      .filter(({ attributes }) => !threaded.has(attributes.ref))
      .map((note) => ({ ref: note.attributes.ref, text: withoutPeople(noteText(child(note, 'text')), names) }));
  });
  return [...notes, ...posts]
    .flatMap(({ ref, text }) => {
      const cell = parseArea(ref);
      if (!cell || grid.rows.isHidden(cell.top) || grid.columns.isHidden(cell.left)) return [];
      return { row: cell.top, column: cell.left, text };
    })
    .sort(inReadingOrder);
}

function postText(post: Element): string {
  let text = child(post, 'text')?.text ?? '';
  const mentions = children(child(post, 'mentions'), 'mention').map(({ attributes }) => attributes);
  for (const { startIndex, length } of mentions.sort((a, b) => Number(b.startIndex) - Number(a.startIndex))) {
    text = text.slice(0, Number(startIndex)) + MENTION + text.slice(Number(startIndex) + Number(length));
  }
  return unescaped(text);
}

/** Excel opens a note with its author's name in bold, which stays there when the list of authors is anonymised. */
function noteText(body: Element | undefined): string {
  const runs = children(body, 'r');
  const texts = [body, ...runs].map((holder) => unescaped(child(holder, 't')?.text ?? ''));
  const opensInBold = !texts[0] && child(runs[0], 'rPr', 'b');
  return opensInBold ? texts.join('').replace(/^[^:\n]{1,80}:(?=\s|$)/, '') : texts.join('');
}
