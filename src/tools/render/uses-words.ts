/** The words of `[uses: …]`, which closes the read of a definition. */
import { bytesOf, clipEnd } from '../../text/clip.ts';
import type { Remark } from '../reply/remark.ts';
import { spanText } from './labels.ts';

const VALUE_BYTES = 60;

/** As many as fit in about `bytes`. A value that is shortened, or not known, comes with its place. */
export function usesWords({ uses, isPartial }: Extract<Remark, { kind: 'uses' }>, bytes: number): string {
  let room = bytes;
  const shown = uses
    .map(({ name, value, ...place }) => {
      if (value === undefined) return `${name} ${spanText(place)}`;
      const short = clipEnd(value, VALUE_BYTES);
      return short.endsWith('…') ? `${name} = ${short} ${spanText(place)}` : `${name} = ${short}`;
    })
    .filter((entry) => {
      room -= bytesOf(entry) + 2;
      return room >= 0;
    });
  const rest = shown.length < uses.length ? [`${uses.length - shown.length} more`] : isPartial ? ['…'] : [];
  return `uses: ${[...shown, ...rest].join('; ')}`;
}
