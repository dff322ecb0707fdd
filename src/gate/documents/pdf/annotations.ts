/** Reads the comments, form fields and attached files of a page, except those that a viewer does not show. */
import { withoutPeople } from '../comment-text.ts';
import type { Aside } from '../text-builder.ts';
import type { Layers, Page } from './pdfjs.ts';

/** The part of PDF.js's annotation data that is read here. */
interface Annotation {
  id: string;
  subtype?: string;
  annotationFlags: number;
  titleObj?: { str: string };
  contentsObj?: { str: string };
  /** The note that this one answers, or is grouped with. */
  inReplyTo?: string | null;
  /** scripts/pdfjs-patches.ts adds this. */
  optionalContent?: unknown;
}

/** Invisible, Hidden and NoView. */
const HIDDEN_FLAGS = 0x01 | 0x02 | 0x20;

export async function readAnnotations(page: Page, layers: Layers): Promise<Aside[]> {
  const annotations: Annotation[] = await page.getAnnotations({ intent: 'any' });
  const people = annotations.map(({ titleObj }) => titleObj?.str ?? '');
  const visible = annotations.filter(
    ({ annotationFlags, optionalContent }) => !(annotationFlags & HIDDEN_FLAGS) && layers.isVisible(optionalContent),
  );
  // A reply shows only if every note above it in its thread does. The loop also visits what it adds to the set.
  const shown = new Set(visible.filter(({ inReplyTo }) => inReplyTo === undefined));
  for (const { id } of shown) for (const reply of visible) if (reply.inReplyTo === id) shown.add(reply);

  return visible.flatMap((annotation): Aside | [] => {
    const { subtype, contentsObj } = annotation;
    // A pop-up repeats the text of the comment that opens it.
    if (!shown.has(annotation) || subtype === 'Link' || subtype === 'Popup') return [];
    if (subtype === 'Widget') return { leftOut: 'form control' };
    if (subtype === 'FileAttachment') return { leftOut: 'embedded object' };
    return contentsObj?.str ? { comment: withoutPeople(contentsObj.str, people) } : [];
  });
}
