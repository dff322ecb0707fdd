import { type getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import type { TextItem } from './fragments.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type Page = Awaited<ReturnType<Pdf['getPage']>>;

// PDF.js needs this to list a page's operations, and Node 20 lacks it. Only the worker's globals are touched.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    value(this: ArrayBuffer, length = this.byteLength) {
      const copy = new Uint8Array(length);
      copy.set(new Uint8Array(this).subarray(0, length));
      return copy.buffer;
    },
  });
}

export interface PageContent {
  items: TextItem[];
  pictures: number;
}

const comparable = (text: string) => text.normalize('NFKD').replace(/\s/g, '');

/**
 * Gives a page's text without the layers that are switched off. PDF.js's text items do not say which layer they are
 * on, but its drawing operations do, so an item is kept only if visible operations spell it.
 */
export async function visibleContentReader(pdf: Pdf): Promise<(page: Page) => Promise<PageContent>> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const layers = await pdf.getOptionalContentConfig();
  const hasHiddenLayer = [...layers].some(([, layer]) => !layer.visible);

  return async (page) => {
    // Marked content keeps an item from running across the edge of a layer.
    const content = await page.getTextContent({ includeMarkedContent: hasHiddenLayer });
    const items = content.items.filter((item) => 'str' in item);
    // scripts/pdfjs-patches.ts adds these items.
    const pictures = content.items.filter((item) => 'type' in item && item.type === 'picture').length;
    if (!hasHiddenLayer) return { items, pictures };

    const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
    const open: boolean[] = [];
    let drawn = '';
    for (const [index, operation] of fnArray.entries()) {
      const [first, second] = argsArray[index] ?? [];
      if (operation === OPS.beginMarkedContent) open.push(true);
      else if (operation === OPS.beginMarkedContentProps) open.push(first !== 'OC' || layers.isVisible(second));
      else if (operation === OPS.endMarkedContent) open.pop();
      else if (operation === OPS.showText && !open.includes(false)) {
        for (const glyph of first) drawn += glyph?.unicode ?? '';
      }
    }
    const shown = comparable(drawn);
    return { items: items.filter(({ str }) => shown.includes(comparable(str))), pictures };
  };
}
