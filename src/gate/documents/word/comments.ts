import { withoutPeople } from '../comment-text.ts';
import { blankMentions } from '../office/mentions.ts';
import type { Part } from '../office/office-file.ts';
import { children, type Element, prefixed } from '../office/xml.ts';

/** The text of each comment and reply, by id. `textOf` reads paragraphs and tables. */
export function commentReader(
  document: Part,
  textOf: (content: Element[]) => string,
): (id?: string) => string | undefined {
  const comments = children(document.related('comments').at(0)?.read('comments'), 'comment');
  const people = [...new Set(comments.map((comment) => prefixed(comment, 'author') ?? ''))];
  const unread = new Map(comments.map((comment) => [prefixed(comment, 'id'), comment]));
  return (id) => {
    const comment = unread.get(id);
    if (!comment) return undefined;
    unread.delete(id);
    blankMentions(comment);
    return withoutPeople(textOf(comment.children), people);
  };
}
