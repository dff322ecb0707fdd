/** One file: its toolbar, its text in the form that suits it, and beside it its outline or a name's uses. */
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LineRange } from '../../../text/lines.ts';
import type { FileContent, HostLink, ReadView } from '../../views.ts';
import { type Address, go, hrefOf, linesText, parseLines } from '../address.ts';
import { baseName, Icon, Notice, Waiting } from '../parts.tsx';
import { Failure } from '../server.ts';
import { words } from '../words.ts';
import { Code } from './code.tsx';
import { Document } from './document.tsx';
import type { Markdown } from './markdown.tsx';
import { NamePanel, Outline } from './side-panels.tsx';

const LAID_OUT = ['excel', 'word', 'powerpoint', 'pdf'];
/** A longer Markdown file would take seconds to lay out. */
const MAX_RENDERED_LINES = 10_000;

let loadedMarkdown: typeof Markdown | undefined;

export function LazyMarkdown(props: Parameters<typeof Markdown>[0]): VNode {
  const [failure, setFailure] = useState<Failure>();
  const [, setLoaded] = useState(false);
  useEffect(() => {
    import('./markdown.tsx').then(
      (module) => {
        loadedMarkdown = module.Markdown;
        setLoaded(true);
      },
      () => setFailure(new Failure()),
    );
  }, []);
  const Loaded = loadedMarkdown;
  return Loaded ? (
    <Loaded {...props} />
  ) : (
    <Waiting answer={{ isLoading: true, failure, retry: () => location.reload() }} />
  );
}

/** Cited lines of Markdown are shown as text, since some of them may draw as nothing. */
export function formOf(
  { format, isDocument, total }: FileContent,
  { view, lines }: Address,
): { form: 'text' | 'markdown' | 'document'; hasChoice: boolean } {
  if (isDocument && LAID_OUT.includes(format)) return { form: view === 'text' ? 'text' : 'document', hasChoice: true };
  if (format !== 'markdown' || total > MAX_RENDERED_LINES) return { form: 'text', hasChoice: false };
  return { form: view === 'preview' || (view !== 'text' && !lines) ? 'markdown' : 'text', hasChoice: true };
}

export function FileView({ view, file, address }: { view: ReadView; file: FileContent; address: Address }): VNode {
  const { path, project, tree = '' } = view;
  const { form, hasChoice } = formOf(file, address);
  const selected = parseLines(address.lines);
  const isPastEnd = selected && selected.first > file.total;
  const isInOtherPart =
    selected && !isPastEnd && (selected.first < file.first || selected.first >= file.first + file.lines.length);
  useEffect(() => {
    if (isInOtherPart) go({ ...address, from: `${Math.max(1, selected.first - 10)}` }, { replaces: true });
  }, [isInOtherPart]);
  if (isInOtherPart) return <div class="loading">{words.loading}</div>;
  return (
    <div class="file-view">
      <div class="file-body">
        {isPastEnd && <Notice tone="warning">{words.pastTheEnd(`${selected.first}`)}</Notice>}
        <div class="card">
          <div class="card-head toolbar">
            {hasChoice && (
              <nav class="segments">
                <a href={hrefOf({ ...address, view: 'preview' })} aria-current={form !== 'text' ? 'true' : undefined}>
                  {file.format === 'excel' ? words.sheets : words.rendered}
                </a>
                <a href={hrefOf({ ...address, view: 'text' })} aria-current={form === 'text' ? 'true' : undefined}>
                  {words.text}
                </a>
              </nav>
            )}
            <span class="grows" title={path}>
              <strong>{baseName(path)}</strong> <span class="muted">{words.lineCount(file.total)}</span>
            </span>
            <CopyButton text={selected ? `${path}:${selected.first}-${selected.last}` : path} />
            {project?.hasWholePast && selected && !file.isDocument && (
              <a class="button" href={hrefOf({ path, lines: linesText(selected), view: 'history' })}>
                {words.lineHistory}
              </a>
            )}
            {project?.hasHistory && (
              <a class="button" href={hrefOf({ path, view: 'history' })}>
                {words.history}
              </a>
            )}
            {file.host && (
              <a
                class="button"
                href={hostHref(file.host, file.isDocument ? undefined : selected)}
                target="_blank"
                rel="noopener noreferrer"
              >
                {file.host.url.split('/')[2]} <Icon name="external" />
              </a>
            )}
          </div>
          {file.total === 0 && <p class="blank">{words.emptyFile}</p>}
          {form === 'markdown' && (
            <LazyMarkdown path={path} tree={tree} file={file} selected={selected} anchor={address.heading} />
          )}
          {form === 'document' && <Document file={file} address={address} />}
          {form === 'text' && <Code path={path} file={file} address={address} />}
        </div>
        {file.isDocument && <p class="muted footnote">{words.extracted}</p>}
      </div>
      {address.name ? (
        <NamePanel key={address.name} name={address.name} tree={tree} address={address} />
      ) : (
        <Outline file={file} address={{ ...address, view: form === 'markdown' ? 'preview' : address.view }} />
      )}
    </div>
  );
}

function hostHref({ url, lines }: HostLink, selected?: LineRange): string {
  return selected ? url + lines.replace('FIRST', `${selected.first}`).replace('LAST', `${selected.last}`) : url;
}

/** A page that is served without TLS from another machine has no clipboard. */
function CopyButton({ text }: { text: string }): VNode | null {
  const [copied, setCopied] = useState<string>();
  return isSecureContext ? (
    <button type="button" title={text} onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}>
      {copied === text ? words.copied : words.copyPlace}
    </button>
  ) : null;
}
