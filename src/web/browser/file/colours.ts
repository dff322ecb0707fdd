/** Has the worker colour some code. Until it has, and if it cannot, the code is shown plain. */
import { useEffect, useState } from 'preact/hooks';
import type { ColourAnswer, ColourRequest } from '../colour-worker.ts';

/** Some grammars take very long on some texts, such as a minified one. */
const MAX_LINE_CHARS = 5000;
const TIME_LIMIT_MS = 15_000;

const waiting = new Map<number, (colours: ColourAnswer['colours']) => void>();
let worker: Worker | undefined;
let lastId = 0;

function colour(path: string, texts: ColourRequest['texts']): Promise<ColourAnswer['colours']> {
  if (!worker) {
    worker = new Worker('assets/colour-worker.js', { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<ColourAnswer>) => waiting.get(data.id)?.(data.colours);
  }
  const id = ++lastId;
  const short = texts.map((lines) => lines.map((line) => (line.length > MAX_LINE_CHARS ? '' : line)));
  worker.postMessage({ id, path, texts: short } satisfies ColourRequest);
  const limit = setTimeout(() => {
    worker?.terminate();
    worker = undefined;
    for (const settle of waiting.values()) settle(undefined);
  }, TIME_LIMIT_MS);
  return new Promise((resolve) =>
    waiting.set(id, (colours) => {
      clearTimeout(limit);
      waiting.delete(id);
      resolve(colours);
    }),
  );
}

/** `subject` is what the texts are taken from. They are coloured again only if it changes, and not while it is undefined. */
export function useColours(
  path: string,
  subject: unknown,
  texts: () => ColourRequest['texts'],
): ColourAnswer['colours'] {
  const [done, setDone] = useState<{ subject: unknown; colours: ColourAnswer['colours'] }>();
  useEffect(() => {
    let isWanted = subject !== undefined && subject !== done?.subject;
    if (isWanted) void colour(path, texts()).then((colours) => isWanted && setDone({ subject, colours }));
    return () => {
      isWanted = false;
    };
  }, [subject]);
  return subject === undefined || done?.subject === subject ? done?.colours : undefined;
}
