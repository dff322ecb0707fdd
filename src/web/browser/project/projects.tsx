/** The list of projects, a project's front page, and lists of files. */
import type { VNode } from 'preact';
import type { OverviewContent, ProjectSummary, ReadView } from '../../views.ts';
import { hrefOf } from '../address.ts';
import { LazyMarkdown } from '../file/file-view.tsx';
import { baseName, Icon, Notes, PathIcon, PathText, useFilter, useView, Waiting } from '../parts.tsx';
import { MODES } from '../search/search-box.tsx';
import { useAnswer } from '../server.ts';
import { ageOf, language, words } from '../words.ts';

const LEAST_FILTERED = 7;
const MOST_LISTED = 8;

export function HomePage(): VNode {
  const answer = useAnswer('read', {});
  const content = answer.value?.content;
  useView('', !answer.isLoading);
  return (
    <main class="page" tabindex={-1}>
      <Waiting answer={answer} />
      {answer.value && <Notes notes={answer.value.notes} />}
      {content?.kind === 'projects' && <ProjectCards projects={content.projects} />}
      {content && (
        <dl class="hints">
          {MODES.map((mode) => (
            <div key={mode}>
              <dt>{words[mode]}</dt>
              <dd>{words[`${mode}Hint`]}</dd>
            </div>
          ))}
        </dl>
      )}
    </main>
  );
}

export function ProjectCards({ projects }: { projects: ProjectSummary[] }): VNode {
  const [filterBox, admits] = useFilter();
  const fileCount = projects.reduce((sum, project) => sum + project.fileCount, 0);
  return (
    <>
      <div class="bar">
        <h1>{words.projects}</h1>
        <span class="muted grows">
          {words.projectCount(projects.length)} · {words.fileCount(fileCount)}
        </span>
        {projects.length >= LEAST_FILTERED && filterBox}
      </div>
      <div class="project-cards">
        {projects
          .filter(({ name, description = '' }) => admits(`${name} ${description}`))
          .map((project) => (
            <a key={project.name} class="card" href={hrefOf({ path: project.name })} data-step>
              <h2>
                <Icon name="project" /> {project.name}
              </h2>
              {project.description && <p>{project.description}</p>}
              <Facts project={project} />
            </a>
          ))}
      </div>
    </>
  );
}

export function State({ project: { state, behind } }: { project: ProjectSummary }): VNode {
  return (
    <>
      {state !== 'current' && <span class="badge badge-warning">{words[state]}</span>}
      {behind && <span class="badge badge-warning">{words.behind(behind.commits, behind.of)}</span>}
    </>
  );
}

function Facts({ project }: { project: ProjectSummary }): VNode {
  const { fileCount, ref, commit, commitCount, indexedAt } = project;
  return (
    <div class="facts">
      <span>
        <Icon name="file" /> {words.fileCount(fileCount)}
      </span>
      {(ref ?? commit) && (
        <span title={commit}>
          <Icon name="branch" /> {ref ?? commit}
        </span>
      )}
      {commitCount !== undefined && (
        <span>
          <Icon name="commit" /> {words.commitCount(commitCount)}
        </span>
      )}
      <span title={new Date(indexedAt).toLocaleString(language)}>{words.indexed(ageOf(indexedAt))}</span>
      <State project={project} />
    </div>
  );
}

export function Overview({ overview }: { overview: OverviewContent }): VNode {
  const { name, description, summary, docs, entryPoints, modules, stack, used, users } = overview;
  const top = useAnswer('read', { path: `${name}/` });
  const links = (title: string, labels: string[], prefix = ''): VNode | false =>
    labels.length > 0 && (
      <section>
        <h2>{title}</h2>
        {labels.slice(0, prefix ? MOST_LISTED : undefined).map((label) => (
          <a key={label} href={hrefOf({ path: prefix + label })}>
            {label}
          </a>
        ))}
      </section>
    );
  return (
    <div class="overview">
      <div>
        <Waiting answer={top} />
        {top.value && <Folder view={top.value} />}
      </div>
      <aside>
        <h1>{name}</h1>
        {(description ?? summary) && <p>{description ?? summary}</p>}
        {stack.length > 0 && (
          <p>
            {stack.map((word) => (
              <span key={word} class="badge">
                {word}
              </span>
            ))}
          </p>
        )}
        <Facts project={overview} />
        {links(words.modules, modules, `${name}/`)}
        {links(words.docs, docs, `${name}/`)}
        {links(words.entryPoints, entryPoints, `${name}/`)}
        {links(words.uses, used)}
        {links(words.usedBy, users)}
      </aside>
    </div>
  );
}

export function Folder({ view: { content, tree = '' } }: { view: ReadView }): VNode | null {
  if (content.kind !== 'folder') return null;
  const readmes = [`readme.${language}.md`, 'readme.md'].flatMap((name) =>
    content.files.filter((path) => baseName(path).toLowerCase() === name),
  );
  return (
    <>
      <div class="card list">
        {content.folders.map(({ path, fileCount }) => (
          <a key={path} href={hrefOf({ path })} data-step>
            <PathIcon path={path} /> {baseName(path)} <span class="aside">{words.fileCount(fileCount)}</span>
          </a>
        ))}
        {content.files.map((path) => (
          <a key={path} href={hrefOf({ path })} data-step>
            <PathIcon path={path} /> {baseName(path)}
          </a>
        ))}
      </div>
      {readmes.length > 0 && <Readme path={readmes[0]} tree={tree} />}
    </>
  );
}

function Readme({ path, tree }: { path: string; tree: string }): VNode | null {
  const content = useAnswer('read', { path }).value?.content;
  return content?.kind === 'file' ? (
    <article class="card">
      <a class="card-head" href={hrefOf({ path })}>
        <Icon name="file" /> {baseName(path)}
      </a>
      <LazyMarkdown path={path} tree={tree} file={content} />
    </article>
  ) : null;
}

/** `lines` were cited with a name that several files have. */
export function Paths({
  paths,
  lines,
}: {
  paths: { path: string; lines?: string; detail?: string }[];
  lines?: string;
}): VNode {
  return paths.length === 0 ? (
    <p class="card blank">{words.nothing}</p>
  ) : (
    <div class="card list">
      {paths.map(({ path, detail, lines: own = lines }) => (
        <a key={`${path}:${own}`} href={hrefOf({ path, lines: own })} data-step>
          <PathIcon path={path} /> <PathText path={path} /> <span class="aside">{detail}</span>
        </a>
      ))}
    </div>
  );
}
