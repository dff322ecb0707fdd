/** What is served: every project at a glance, or one with its rules and all that it skips and masks. */
import { Fragment, type VNode } from 'preact';
import type { Listed, ServedFiles, ServedProject } from '../../views.ts';
import { hrefOf } from '../address.ts';
import { AndMore, Fold, Notice, PathIcon, PathText, Table, useFilter, useView, Waiting } from '../parts.tsx';
import { State } from '../project/projects.tsx';
import { hasLog, useAnswer } from '../server.ts';
import { ageOf, language, number, words } from '../words.ts';
import { JAPANESE_REASONS, JAPANESE_RULES } from './japanese.ts';

const MOST_OPENED = 10;

export function ServedPage({ name }: { name?: string }): VNode {
  const answer = useAnswer('served', {});
  const project = answer.value?.find((each) => each.name === name);
  useView(words.served, !answer.isLoading);
  return (
    <main class="page" tabindex={-1}>
      <h1>
        {project ? (
          <>
            <a href={hrefOf({ view: 'served' })}>{words.served}</a> <span class="muted">/</span> {name}
          </>
        ) : (
          words.served
        )}
      </h1>
      <Waiting answer={answer} />
      {project ? <OneProject key={name} project={project} /> : answer.value && <AllProjects projects={answer.value} />}
    </main>
  );
}

function AllProjects({ projects }: { projects: ServedProject[] }): VNode {
  return (
    <>
      <p class="muted">{words.servedHint}</p>
      <Table head={[words.project, words.servedColumn, words.skipped, words.masked, words.alsoServed, words.freshness]}>
        {projects.map((project) => (
          <tr key={project.name}>
            <td>
              <a href={hrefOf({ view: 'served', path: project.name })} data-step>
                <strong>{project.name}</strong>
              </a>
              <div class="muted small">{project.root}</div>
            </td>
            <td class="figure">{number(project.fileCount)}</td>
            <td class="figure">{number(project.skippedCount)}</td>
            <td class="figure">{number(project.maskedCount)}</td>
            <td>
              {project.exposesPast ? (
                <span class="badge">{words.wholePast}</span>
              ) : (
                project.commitCount !== undefined && <span class="badge">{words.commitCount(project.commitCount)}</span>
              )}
              {project.rules.some(([setting]) => setting === 'versions') && <span class="badge">{words.versions}</span>}
              {project.exposesPackages && <span class="badge">{words.packages}</span>}
            </td>
            <td>
              <span class="muted">{words.indexed(ageOf(project.indexedAt))}</span> <State project={project} />
              {project.predatesMasks && (
                <span class="badge badge-warning" title={words.predatesMasks}>
                  {words.masked}: {words.outdated}
                </span>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {hasLog ? (
        <a class="button" href={hrefOf({ view: 'log' })}>
          {words.log}
        </a>
      ) : (
        <Notice tone="info">{words.noLog}</Notice>
      )}
    </>
  );
}

function OneProject({ project }: { project: ServedProject }): VNode {
  const { name, root, rules, fileCount, indexedAt, ref, commit } = project;
  const answer = useAnswer('servedFiles', { project: name });
  const files = answer.value;
  return (
    <>
      {project.predatesMasks && <Notice tone="warning">{words.predatesMasks}</Notice>}
      {files?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <h2>{words.servedColumn}</h2>
      <div class="card list">
        <a href={hrefOf({ path: `${name}/` })} title={words.browseServed}>
          <PathIcon path="/" />{' '}
          <span class="grows">
            {root}{' '}
            <span class="muted">
              {ref} {commit}
            </span>
          </span>{' '}
          <span class="aside">{words.fileCount(fileCount)}</span>
        </a>
        {files?.pastTrees.map(({ name, kind, fileCount, maskedCount }) => (
          <a key={name} href={hrefOf({ path: name })}>
            <PathIcon path="/" /> {name}
            <span class="aside">
              {maskedCount > 0 && `${words.masked} ${number(maskedCount)} · `}
              {(kind === 'history' ? words.commitCount : words.fileCount)(fileCount)}
            </span>
          </a>
        ))}
      </div>
      {project.exposesPast && <Notice tone="info">{words.exposesPast}</Notice>}
      {project.exposesPackages && <Notice tone="info">{words.exposesPackages}</Notice>}
      <h2>{words.rules}</h2>
      <dl class="card rules">
        {rules.map(([setting, value]) => (
          <Fragment key={setting}>
            <dt>
              <code>{setting}</code>
            </dt>
            <dd>{(language === 'ja' && JAPANESE_RULES[`${setting} ${value.split(' (')[0]}`]) || value}</dd>
          </Fragment>
        ))}
      </dl>
      <h2>
        {words.freshness} <span class="muted small">{words.indexed(ageOf(indexedAt))}</span> <State project={project} />
      </h2>
      <Waiting answer={answer} />
      {files && <Freshness {...files} />}
      {files && <Withheld {...files} />}
    </>
  );
}

function Freshness({ changes, buildCommand }: ServedFiles): VNode {
  if (!changes) return <p>{words.notCompared}</p>;
  const ways = (['added', 'changed', 'removed'] as const).filter((way) => changes[way].count > 0);
  if (ways.length === 0)
    return (
      <p>
        <span class="badge badge-added">{words.current}</span>
      </p>
    );
  return (
    <>
      <Notice tone="warning">
        {words.toRefresh} <code>{buildCommand}</code>
      </Notice>
      {ways.map((way) => (
        <Group
          key={way}
          title={words[way]}
          list={changes[way]}
          entries={changes[way].items.map((path) => ({ path }))}
        />
      ))}
    </>
  );
}

function Withheld({ skipped, masked }: ServedFiles): VNode {
  const [filterBox, admits] = useFilter();
  const rules = [...new Set(masked.items.map(({ rule }) => rule))];
  return (
    <>
      <div class="bar">
        <h2 class="grows">{words.skipped}</h2>
        {filterBox}
      </div>
      {skipped.length === 0 && <p class="muted">{words.noneSkipped}</p>}
      {skipped.map((group) => (
        <Group
          key={group.reason}
          title={(language === 'ja' && JAPANESE_REASONS[group.reason]) || group.explanation}
          list={group}
          entries={group.items.filter(({ path }) => admits(path))}
        />
      ))}
      <h2>{words.masked}</h2>
      <p class="muted">{masked.count === 0 ? words.noneMasked : words.maskedHint}</p>
      {rules.map((rule) => {
        const items = masked.items.filter((item) => item.rule === rule);
        const entries = items.map(({ path, line }) => ({
          path: `${path}:${line}`,
          href: hrefOf({ path, lines: `${line}` }),
        }));
        return (
          <Group
            key={rule}
            title={rule}
            list={{ count: items.length, items }}
            entries={entries.filter(({ path }) => admits(path))}
          />
        );
      })}
      <AndMore count={masked.count - masked.items.length} />
    </>
  );
}

/** `entries` are those of the list that the filter leaves. */
function Group({
  title,
  list,
  entries,
}: {
  title: string;
  list: Listed<unknown>;
  entries: { path: string; detail?: string; href?: string }[];
}): VNode | null {
  const isShort = entries.length <= MOST_OPENED;
  return entries.length === 0 ? null : (
    <Fold
      key={isShort}
      head={
        <>
          <span class="grows">{title}</span>
          <span class="badge">{number(list.count)}</span>
        </>
      }
      startsOpen={isShort}
    >
      <div class="list">
        {entries.map(({ path, detail, href }, at) => (
          <a key={at} href={href}>
            <PathText path={path} /> <span class="aside">{detail}</span>
          </a>
        ))}
      </div>
      <AndMore count={list.count - list.items.length} class="blank" />
    </Fold>
  );
}
