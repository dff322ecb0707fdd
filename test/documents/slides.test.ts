import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/gate/documents/extraction.ts';
import { readSlides } from '../../src/gate/documents/read-slides.ts';
import { connector, graphic, officeFile, pptx, relationships, shape } from './build-files.ts';
import { checked } from './extracting.ts';

test("slides come in the presentation's order, with SmartArt but without hidden shapes or footers", () => {
  const slide = (...shapes) => `<p:sld><p:cSld><p:spTree>${shapes.join('')}</p:spTree></p:cSld></p:sld>`;
  const placeholder = (type, text) => shape('p', text, { placeholder: `<p:ph type="${type}"/>` });
  const file = officeFile('ppt/presentation.xml', {
    'ppt/presentation.xml':
      '<p:presentation><p:sldIdLst><p:sldId id="257" r:id="rId2"/><p:sldId id="256" r:id="rId1"/></p:sldIdLst></p:presentation>',
    'ppt/_rels/presentation.xml.rels': relationships(['slide', 'slides/slide1.xml'], ['slide', 'slides/slide2.xml']),
    'ppt/slides/slide1.xml': slide(
      '<p:graphicFrame><a:graphic><a:graphicData><dgm:relIds r:dm="rId1"/></a:graphicData></a:graphic></p:graphicFrame>',
    ),
    'ppt/slides/_rels/slide1.xml.rels': relationships(['diagramData', '../diagrams/data1.xml']),
    'ppt/diagrams/data1.xml':
      '<dgm:dataModel><dgm:ptLst><dgm:pt/><dgm:pt><dgm:t><a:p><a:r><a:t>承認</a:t></a:r></a:p></dgm:t></dgm:pt></dgm:ptLst></dgm:dataModel>',
    'ppt/slides/slide2.xml': slide(
      shape('p', 'body'),
      shape('p', 'no', { attributes: 'hidden="1"' }),
      placeholder('ftr', 'no'),
      placeholder('ctrTitle', 'Two\u2028lines'),
    ),
  });
  expect(checked(readSlides(file, DEFAULT_LIMITS)).lines).toEqual(['Slide 1: Two lines', 'body', 'Slide 2', '承認']);
});

test('arrows follow the shapes of a slide, and pictures, charts and loose arrows are counted', () => {
  const shapes = [
    shape('p', '申請', { id: 4 }) + shape('p', '承認', { id: 5 }),
    connector('p', 4, 5) + connector('p', 4, undefined) + connector('p', undefined, undefined, { heads: [] }),
    `<p:pic/><p:graphicFrame>${graphic('<c:chart/>')}</p:graphicFrame><p:graphicFrame>${graphic('<p:oleObj/>')}</p:graphicFrame>`,
  ];
  const { lines, leftOut } = checked(readSlides(pptx(shapes.join('')), DEFAULT_LIMITS));
  expect(lines).toEqual(['Slide 1', '申請', '承認', '申請 → 承認']);
  expect(leftOut).toEqual(['3: 1 picture', '3: 1 chart', '3: 1 embedded object', '4: 1 loose arrow']);
});

test('raised text, symbols and equations', () => {
  const runs = [
    '<a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>6</a:t></a:r>',
    '<a:r><a:rPr><a:sym typeface="Wingdings"/></a:rPr><a:t> \uf0e0 x=</a:t></a:r>',
    '<a14:m><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m>',
  ];
  const file = pptx(`<p:sp><p:txBody><a:p>${runs.join('')}</a:p></p:txBody></p:sp>`);
  expect(checked(readSlides(file, DEFAULT_LIMITS)).lines[1]).toBe('10^6 → x=1/2');
});

test("a cell's paragraphs stay apart", () => {
  const cell = (...texts) =>
    `<a:tc><a:txBody>${texts.map((text) => `<a:p><a:r><a:t>${text}</a:t></a:r></a:p>`).join('')}</a:txBody></a:tc>`;
  const table = graphic(`<a:tbl><a:tr>${cell('Seats')}${cell('10', '2')}</a:tr></a:tbl>`);
  const file = pptx(`<p:graphicFrame>${table}</p:graphicFrame>`);
  expect(checked(readSlides(file, DEFAULT_LIMITS)).lines[1]).toBe('Seats | 10 ¶ 2');
});
