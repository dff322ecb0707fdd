/** Shares the reply limit among the parts of a batch: the short ones are whole, and the long ones split what is left. */
import type { Problem } from '../../problem.ts';
import { bytesOf, bytesOfLines, clipEnd } from '../../text/clip.ts';
import type { PartName } from '../reply/remark.ts';
import { wordRemark } from './remark-words.ts';
import { pageText, type Rendered, type ReplyPage, renderPage } from './render.ts';

/** `page` is the part as it would be if it had the whole reply to itself. */
export type PartAnswer = { name: PartName } & (
  | { page: ReplyPage; fit(maxBytes: number): Promise<ReplyPage> }
  | { error: Problem }
);

/** With less room than this a part would be little but its header, so the last parts wait for another call. */
const LEAST_PART_BYTES = 300;

/** `names` are those of all the parts. The last have no answer if the time ran out. */
export async function renderBatch(
  names: readonly PartName[],
  answers: readonly PartAnswer[],
  maxBytes: number,
): Promise<Rendered> {
  for (let count = answers.length; ; count--) {
    const cause = count < answers.length ? 'size' : 'time';
    const left = names.slice(count);
    const closing = left.length > 0 ? [wordRemark({ kind: 'parts left', count: left.length, cause }).line] : [];
    const parts = await share(answers.slice(0, count), maxBytes - bytesOfLines(closing));
    if (!parts) continue;
    const unanswered = left.map((name) => ({ ...name, error: closing[0].slice(1, -1) }));
    return {
      text: [...parts.map(({ text }) => text), ...closing].join('\n'),
      data: { parts: [...parts.map(({ data }) => data), ...unanswered.map((part) => ({ ...part, remarks: closing }))] },
      served: parts.flatMap(({ served }) => served),
      failed: [...parts.flatMap(({ failed = [] }) => failed), ...unanswered],
      isError: answers.length === names.length && answers.every((answer) => 'error' in answer),
    };
  }
}

/** Undefined if they are too many for the room. What a part does not use of its share goes to the longer ones. */
async function share(answers: readonly PartAnswer[], maxBytes: number): Promise<Rendered[] | undefined> {
  const parts = answers.map((answer) =>
    'error' in answer ? renderFailure(answer, maxBytes) : renderPart(answer.name, answer.page),
  );
  const sizes = parts.map(({ text }) => bytesOf(text));
  // Each part is followed by a line end, but for the last.
  let room = maxBytes + 1;
  for (const [done, at] of [...parts.keys()].sort((a, b) => sizes[a] - sizes[b]).entries()) {
    const bytes = Math.floor(room / (parts.length - done)) - 1;
    if (sizes[at] > bytes) {
      if (bytes < LEAST_PART_BYTES && parts.length > 1) return undefined;
      parts[at] = await cutPart(answers[at], bytes);
    }
    room -= bytesOf(parts[at].text) + 1;
  }
  return room >= 0 || parts.length === 1 ? parts : undefined;
}

async function cutPart(answer: PartAnswer, bytes: number): Promise<Rendered> {
  if ('error' in answer) return renderFailure(answer, bytes);
  const page = await answer.fit(bytes);
  const part = renderPart(answer.name, page);
  if (bytesOf(part.text) <= bytes) return part;
  const naming = bytesOf(part.text) - bytesOf(pageText(page));
  return renderPart(answer.name, await answer.fit(bytes - naming));
}

/** A read names its path in its header. A search has no header, so it gets a line with its query. */
function renderPart(name: PartName, page: ReplyPage): Rendered {
  const { query } = name;
  const { text, data, served } = renderPage(withNamedMore(page, name));
  if (query === undefined) return { text, data, served };
  return { text: `${wordRemark({ kind: 'query', query }).line}\n${text}`, data: { query, ...data }, served };
}

function withNamedMore(page: ReplyPage, { path, section }: PartName): ReplyPage {
  if (page.more?.remark.kind !== 'more') return page;
  const name =
    page.kind === 'hits'
      ? { query: page.next?.query, path: path && page.next?.path }
      : { path: page.next?.path, section: page.next?.section ?? section };
  return { ...page, more: wordRemark({ kind: 'more', position: { ...name, ...page.more.remark.position } }) };
}

function renderFailure({ name, error }: { name: PartName; error: Problem }, bytes: number): Rendered {
  const word = (message: string): string[] => [
    wordRemark({ kind: 'part failed', name, message }).line,
    ...error.remarks,
  ];
  const remarks = word(clipEnd(error.message, Math.max(LEAST_PART_BYTES / 2, bytes - bytesOfLines(word('')))));
  const failure = { ...name, error: error.message };
  return { text: remarks.join('\n'), data: { ...failure, remarks }, served: [], failed: [failure] };
}
