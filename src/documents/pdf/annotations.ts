import { withoutPeople } from '../comment-text.ts';
import type { Aside } from '../text-builder.ts';
import type { Page } from './layers.ts';

/** The part of PDF.js's annotation data that is read here. */
interface Annotation {
  subtype?: string;
  annotationFlags: number;
  titleObj?: { str: string };
  contentsObj?: { str: string };
}

const HIDDEN_FLAGS = 0x02 | 0x20;

/** The comments, form fields and attached files of a page. */
export async function annotationsOf(page: Page): Promise<Aside[]> {
  const annotations: Annotation[] = await page.getAnnotations();
  const people = annotations.map(({ titleObj }) => titleObj?.str ?? '');
  return annotations.flatMap(({ subtype, annotationFlags, contentsObj }): Aside | [] => {
    // A pop-up repeats the text of the comment that opens it.
    if (annotationFlags & HIDDEN_FLAGS || subtype === 'Link' || subtype === 'Popup') return [];
    if (subtype === 'Widget') return { leftOut: 'form control' };
    if (subtype === 'FileAttachment') return { leftOut: 'embedded object' };
    return contentsObj?.str ? { comment: withoutPeople(contentsObj.str, people) } : [];
  });
}
