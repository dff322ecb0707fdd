import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import type { TextItem } from './fragments.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

const comparable = (text: string) => text.normalize('NFKC').replace(/\s/g, '');

/**
 * Gives a page's text without the layers that are switched off. PDF.js's text items do not say which layer they are
 * on, but its drawing operations do, so an item is dropped if only hidden operations spell it.
 */
export async function visibleItemReader(pdf: Pdf): Promise<(page: Page) => Promise<TextItem[]>> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const layers = await pdf.getOptionalContentConfig();
  const hasHiddenLayer = [...layers].some(([, layer]) => !layer.visible);

  return async (page) => {
    // Marked content keeps an item from running across the edge of a layer.
    const content = await page.getTextContent({ includeMarkedContent: hasHiddenLayer });
    const items = content.items.filter((item) => 'str' in item);
    if (!hasHiddenLayer) return items;

    const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
    const open: boolean[] = [];
    const drawn = { shown: '', hidden: '' };
    for (const [index, operation] of fnArray.entries()) {
      const [first, second] = argsArray[index] ?? [];
      if (operation === OPS.beginMarkedContent) open.push(true);
      else if (operation === OPS.beginMarkedContentProps) open.push(first !== 'OC' || layers.isVisible(second));
      else if (operation === OPS.endMarkedContent) open.pop();
      else if (operation === OPS.showText) {
        for (const glyph of first) drawn[open.includes(false) ? 'hidden' : 'shown'] += glyph?.unicode ?? '';
      }
    }
    const [shown, hidden] = [comparable(drawn.shown), comparable(drawn.hidden)];
    return items.filter(({ str }) => !hidden.includes(comparable(str)) || shown.includes(comparable(str)));
  };
}
