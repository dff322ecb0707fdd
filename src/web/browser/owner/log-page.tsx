/** What agents have asked and been given, from the log of `serve --log`. */
import type { VNode } from 'preact';
import type { LoggedCall } from '../../views.ts';
import { hrefOf, linesText, spanHref } from '../address.ts';
import { Notice, Pager, PathText, Table, useFilter, useView, Waiting } from '../parts.tsx';
import { hasLog, useAnswer } from '../server.ts';
import { language, words } from '../words.ts';

const SPANS_SHOWN = 4;

export function LogPage({ from }: { from?: string }): VNode {
  const answer = useAnswer('log', hasLog ? { before: from && Number(from) } : undefined);
  const [filterBox, admits] = useFilter();
  const calls = answer.value?.calls;
  useView(words.log, !answer.isLoading);
  return (
    <main class="page" tabindex={-1}>
      <div class="bar">
        <h1 class="grows">{words.log}</h1>
        {hasLog && filterBox}
        {hasLog && (
          <a class="button" href={hrefOf({ view: 'log' })} onClick={() => setTimeout(answer.retry)}>
            {words.refresh}
          </a>
        )}
      </div>
      {hasLog ? <p class="muted">{words.logHint}</p> : <Notice tone="info">{words.noLog}</Notice>}
      <Waiting answer={answer} />
      {calls?.length === 0 && !answer.value?.next && <Notice tone="empty">{words.noCalls}</Notice>}
      {calls && calls.length > 0 && (
        <Table head={[words.time, words.asked, words.given]}>
          {calls
            .filter((call) => admits(JSON.stringify(call)))
            .map((call, at) => (
              <Call key={`${call.time} ${at}`} call={call} />
            ))}
        </Table>
      )}
      <Pager address={{ view: 'log', from }} next={answer.value?.next} />
    </main>
  );
}

function Call({ call }: { call: LoggedCall }): VNode {
  const { time, caller, subject, tool, arguments: given = {}, served, failed = [] } = call;
  const error = call.error ?? failed.map((part) => part.error).join(' ');
  const texts = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, String(value)]));
  const { query, path, mode, kind, exclude } = texts;
  const spans = served.map((span, at) => (
    <a key={at} class="span" href={spanHref(span)}>
      <PathText path={span.path} />
      {span.last >= span.first && `:${linesText(span)}`}
    </a>
  ));
  return (
    <tr>
      <td class="tight">
        <time dateTime={time}>{new Date(time).toLocaleString(language)}</time>
        <div class="muted small">{subject ?? caller}</div>
      </td>
      <td class="asked">
        <span class="badge">{tool}</span>{' '}
        <a href={hrefOf({ q: query, path, mode, kind, exclude })} data-step>
          {query ?? path}
        </a>
        <div class="muted small">
          {Object.entries(texts)
            .flatMap(([name, value]) => (name === (query ? 'query' : 'path') ? [] : `${name}=${value}`))
            .join('  ')}
        </div>
      </td>
      <td>
        {error ? <span class="refusal">{error}</span> : spans.length === 0 && <span class="muted">–</span>}
        {spans.slice(0, SPANS_SHOWN)}
        {spans.length > SPANS_SHOWN && (
          <details>
            <summary class="muted">{words.andMore(spans.length - SPANS_SHOWN)}</summary>
            {spans.slice(SPANS_SHOWN)}
          </details>
        )}
      </td>
    </tr>
  );
}
