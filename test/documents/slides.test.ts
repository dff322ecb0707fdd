import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/documents/extraction.ts';
import { readSlides } from '../../src/documents/read-slides.ts';
import { officeFile, relationships, shape } from './build-files.ts';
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
