/** Lists of commits, one commit with its patch, the history of some lines, and what differs between two versions. */
import type { VNode } from 'preact';
import type { Commit, ComparisonContent, Content, ReadView } from '../../views.ts';
import { go, hrefOf } from '../address.ts';
import { AndMore, Fold, Form, Notes, PathText, projectOf, Waiting } from '../parts.tsx';
import { useAnswer } from '../server.ts';
import { words } from '../words.ts';
import { Counts, DiffBody, DiffCard, Hunks } from './diff.tsx';

type Props<Kind extends Content['kind']> = Extract<Content, { kind: Kind }> & { view: ReadView };

/** A comparison of no more files than this opens them all. */
const MOST_OPENED = 5;
const MOST_DEFINITIONS = 8;
const LISTED_FILE = /^[AMDRT] \S/;

function CommitList({ path, commits }: { path: string; commits: Commit[] }): VNode {
  return (
    <div class="list commits">
      {commits.map(({ id, date, subject, author, file }) => (
        <a key={id} href={hrefOf({ path: `${projectOf(path)}@history/${id}${file ? `/${file}` : ''}` })} data-step>
          <time class="muted">{date}</time>
          <span class="grows">{subject}</span>
          {author && <span class="muted">{author}</span>}
          <code class="muted">{id}</code>
        </a>
      ))}
    </div>
  );
}

export function Commits({ view: { path, project }, commits }: Props<'commits'>): VNode {
  const search = ({ q, within }: Record<string, string>): void =>
    go({ q, path: `${projectOf(path)}@${within}`, mode: within === 'changes' ? 'exact' : undefined });
  return (
    <div class="narrow">
      {!path.includes('/') && (
        <Form class="bar" onSend={search}>
          <input
            class="grows"
            name="q"
            required
            autocomplete="off"
            aria-label={words.searchHistory}
            placeholder={words.searchHistory}
          />
          <button type="submit" name="within" value="history">
            {words.inMessages}
          </button>
          {project?.hasWholePast && (
            <button type="submit" name="within" value="changes">
              {words.inChanges}
            </button>
          )}
        </Form>
      )}
      {commits.length > 0 && (
        <div class="card">
          <CommitList path={path} commits={commits} />
        </div>
      )}
    </div>
  );
}

/** The message has the subject, the date and author, the rest, and last the files. */
export function Patch({ view: { path, project, notes }, id, message, files }: Props<'patch'>): VNode {
  const [subject, byline, ...rest] = message;
  const name = projectOf(path);
  const commitPath = `${name}@history/${id}`;
  const listStart = rest.findLastIndex((line) => !LISTED_FILE.test(line)) + 1;
  const body = (files.length > 0 ? rest.slice(0, listStart) : rest).join('\n').trim();
  return (
    <>
      <article class="card commit">
        <div class="bar">
          <h1 class="grows">{subject}</h1>
          {path !== commitPath && (
            <a class="button" href={hrefOf({ path: commitPath })}>
              {words.wholeCommit}
            </a>
          )}
          {project?.hasWholePast && (
            <a class="button" href={hrefOf({ path: `${name}@${id}/` })}>
              {words.browseFiles}
            </a>
          )}
        </div>
        {body && <pre class="message">{body}</pre>}
        <p class="muted">
          {byline} · <code>{id}</code>
          {files.length > 0 && ` · ${words.changedFiles(words.fileCount(files.length))}`}
        </p>
      </article>
      <Notes notes={notes} />
      {files.map((diff) => {
        const file = diff.after ?? diff.before;
        const fileHref = hrefOf({ path: `${name}@${id}${diff.after ? '' : '^'}/${file}` });
        return (
          <DiffCard
            key={file}
            diff={diff}
            fileHref={fileHref}
            wholeHref={files.length > 1 ? hrefOf({ path: `${commitPath}/${file}` }) : undefined}
          />
        );
      })}
    </>
  );
}

export function LineHistory({
  view: { path },
  file,
  entries,
  lines,
}: Props<'line history'> & { lines?: string }): VNode {
  return (
    <>
      <h2>
        <a href={hrefOf({ path, lines })}>
          {words.lineHistory}: {lines}
        </a>
      </h2>
      {entries.map(({ commit, hunks }) => (
        <article key={commit?.id} class="card line-history">
          {commit ? <CommitList path={path} commits={[commit]} /> : <div class="card-head">{words.uncommitted}</div>}
          <Hunks path={file} hunks={hunks} />
        </article>
      ))}
    </>
  );
}

export function Comparison({ view: { path }, comparison, total, changes, sides }: Props<'comparison'>): VNode {
  return (
    <>
      <div class="bar">
        <h1>{path}</h1>
        <span class="muted">{words.changedFiles(words.fileCount(total))}</span>
      </div>
      {sides.map(({ side, total, commits }) => (
        <Fold key={side} head={words.onlyIn(words.commitCount(total), side)} startsOpen={total <= MOST_OPENED}>
          <CommitList path={path} commits={commits} />
          <AndMore count={total - commits.length} class="blank" />
        </Fold>
      ))}
      {changes.map((change) => (
        <Fold
          key={change.path}
          head={<ChangeHead {...change} href={hrefOf({ path: `${comparison}/${change.path}` })} />}
          startsOpen={total <= MOST_OPENED}
        >
          <AskedDiff path={`${comparison}/${change.path}`} />
        </Fold>
      ))}
    </>
  );
}

function ChangeHead({
  path,
  change,
  added,
  removed,
  definitions,
  href,
}: ComparisonContent['changes'][number] & { href: string }): VNode {
  return (
    <>
      <span class="grows">
        <PathText path={path} />
        {definitions.slice(0, MOST_DEFINITIONS).map(({ before, after }) => (
          <code key={`${before} ${after}`} class="definition" title={before}>
            {before && after ? '~' : after ? <ins>+</ins> : <del>−</del>} {after ?? before}
          </code>
        ))}
        {definitions.length > MOST_DEFINITIONS && (
          <span class="definition">{words.andMore(definitions.length - MOST_DEFINITIONS)}</span>
        )}
      </span>
      {change !== 'changed' && <span class={`badge badge-${change}`}>{words[change]}</span>}
      <Counts added={added} removed={removed} />
      <a href={href}>{words.open}</a>
    </>
  );
}

function AskedDiff({ path }: { path: string }): VNode {
  const answer = useAnswer('read', { path });
  const content = answer.value?.content;
  return content?.kind === 'diff' ? <DiffBody diff={content.files[0]} /> : <Waiting answer={answer} />;
}
