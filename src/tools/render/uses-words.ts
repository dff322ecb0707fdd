/** The words of `[uses: …]`, which closes the read of a definition. */
import { bytesOf } from '../../text/clip.ts';
import type { Remark } from '../reply/remark.ts';
import { spanText } from './labels.ts';

const VALUE_BYTES = 100;

/** As many as fit in about `bytes`. A constant whose value is long, or not known, has its place instead. */
export function usesWords({ uses, isPartial }: Extract<Remark, { kind: 'uses' }>, bytes: number): string {
  let room = bytes;
  const shown = uses
    .map(({ name, value, ...place }) =>
      value === undefined || bytesOf(value) > VALUE_BYTES || value.endsWith('…')
        ? `${name} ${spanText(place)}`
        : `${name} = ${value}`,
    )
    .filter((entry) => {
      room -= bytesOf(entry) + 2;
      return room >= 0;
    });
  const rest = shown.length < uses.length ? [`${uses.length - shown.length} more`] : isPartial ? ['…'] : [];
  return `uses: ${[...shown, ...rest].join('; ')}`;
}
