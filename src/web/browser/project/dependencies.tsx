/** Which projects depend on which, as a picture; and one project's dependencies, as tables. */
import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { runsOf } from '../../../collections.ts';
import type { DependenciesContent, Dependency, Edge } from '../../views.ts';
import { hrefOf } from '../address.ts';
import { Notes, Notice, PathText, PlaceLink, Table, useFilter, useView, Waiting } from '../parts.tsx';
import { useAnswer } from '../server.ts';
import { words } from '../words.ts';
import { BOX_HEIGHT, type Box, layOut } from './graph-layout.ts';

const dependenciesHref = (path?: string): string => hrefOf({ path, view: 'dependencies' });

export function GraphPage(): VNode {
  const answer = useAnswer('graph', {});
  const { projects = [], edges = [], notes = [] } = answer.value ?? {};
  const unlinked = projects.filter((name) => !edges.some(({ from, to }) => from === name || to === name));
  useView(words.dependencies, !answer.isLoading);
  return (
    <main class="page" tabindex={-1}>
      <h1>{words.dependencies}</h1>
      <p class="muted">{words.graphHint}</p>
      <Waiting answer={answer} />
      <Notes notes={notes} />
      {answer.value && edges.length === 0 && <Notice tone="empty">{words.noEdges}</Notice>}
      {edges.length > 0 && (
        <>
          <Picture edges={edges} />
          <Table head={[words.project, words.uses, words.version]}>
            {edges.map(({ from, to, versions }) => (
              <tr key={`${from} ${to}`}>
                <td>
                  <a href={dependenciesHref(from)} data-step>
                    {from}
                  </a>
                </td>
                <td>
                  <a href={dependenciesHref(to)}>{to}</a>
                </td>
                <td>
                  <code>{versions.join(', ')}</code>
                </td>
              </tr>
            ))}
          </Table>
        </>
      )}
      {unlinked.length > 0 && <h2>{words.unlinked}</h2>}
      {unlinked.map((name) => (
        <a key={name} class="chip" href={dependenciesHref(name)}>
          {name}
        </a>
      ))}
    </main>
  );
}

function curveThrough(way: Box[]): string {
  const isBackward = way[0].x > way[1].x;
  // Two projects that use each other get two arrows, side by side.
  const ends = ({ x, y, width }: Box): number[] => (isBackward ? [x + width, x, y + 8] : [x, x + width, y]);
  let [, x, y] = ends(way[0]);
  let path = `M${x} ${y}`;
  for (const box of way.slice(1)) {
    const [entry, exit, level] = ends(box);
    path += `C${(x + entry) / 2} ${y} ${(x + entry) / 2} ${level} ${entry} ${level}${box.name ? '' : `H${exit}`}`;
    [x, y] = [exit, level];
  }
  return path;
}

/** Pointing at a project dims the arrows that do not touch it. */
function Picture({ edges, current }: { edges: Edge[]; current?: string }): VNode {
  const [pointed, point] = useState<string>();
  const { width, height, boxes, arrows } = layOut(edges);
  return (
    <div class="card scrolls graph">
      <svg width={width} height={height} aria-label={words.dependencies}>
        <marker id="arrowhead" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
          <path d="M0 0 8 4 0 8Z" />
        </marker>
        {arrows.map(({ edge: { from, to, versions }, way }) => (
          <path
            key={`${from} ${to}`}
            d={curveThrough(way)}
            marker-end="url(#arrowhead)"
            class={!pointed ? 'arrow' : pointed === from || pointed === to ? 'arrow is-lit' : 'arrow is-dim'}
          >
            <title>{`${from} → ${to} ${versions.join(', ')}`}</title>
          </path>
        ))}
        {boxes.map(({ name, x, y, width }) => (
          <a
            key={name}
            href={dependenciesHref(name)}
            aria-current={name === current ? 'true' : undefined}
            onMouseEnter={() => point(name)}
            onMouseLeave={() => point(undefined)}
            onFocus={() => point(name)}
            onBlur={() => point(undefined)}
          >
            <rect x={x} y={y - BOX_HEIGHT / 2} width={width} height={BOX_HEIGHT} rx="8" />
            <text x={x + width / 2} y={y}>
              {name}
            </text>
          </a>
        ))}
      </svg>
    </div>
  );
}

export function Dependencies({ project, uses, dependents }: DependenciesContent & { project: string }): VNode {
  const [filterBox, admits] = useFilter();
  const links = [
    ...uses.flatMap(({ providers, version }) =>
      providers.map(({ project: to }) => ({ from: project, to, versions: [version] })),
    ),
    ...dependents.map(({ project: from, version }) => ({ from, to: project, versions: [version] })),
  ];
  const edges = [...new Map(links.map((edge) => [`${edge.from} ${edge.to}`, edge])).values()].filter(
    ({ from, to }) => from !== to,
  );
  const isShown = ({ name, version }: Dependency): boolean => admits(`${name} ${version}`);
  const head = [words.package, words.version, words.statedAt];
  return (
    <>
      {edges.length > 0 && <Picture edges={edges} current={project} />}
      {dependents.length > 0 && (
        <>
          <h2>{words.usedBy}</h2>
          <Table head={[words.project, ...head]}>
            {dependents.map((use) => (
              <tr key={`${use.name} ${use.stated.path}:${use.stated.line}`}>
                <td>
                  <a href={dependenciesHref(use.project)}>{use.project}</a>
                </td>
                <Cells {...use} />
              </tr>
            ))}
          </Table>
        </>
      )}
      {uses.length > 0 && (
        <div class="bar">
          <h2 class="grows">{words.uses}</h2>
          {filterBox}
        </div>
      )}
      {runsOf(uses.filter(isShown), ({ manifest }) => manifest).map((own) => (
        <Fragment key={own[0].manifest}>
          <h3>
            <a href={hrefOf({ path: own[0].manifest })}>
              <PathText path={own[0].manifest} />
            </a>
          </h3>
          <Table head={head}>
            {own
              .toSorted((a, b) => b.providers.length - a.providers.length)
              .map((use) => (
                <tr key={`${use.name} ${use.scope}`}>
                  <Cells {...use} />
                </tr>
              ))}
          </Table>
        </Fragment>
      ))}
    </>
  );
}

function Cells({ name, version, isUnresolved, scope, stated, providers }: Dependency): VNode {
  return (
    <>
      <td>
        {name} {scope && <span class="badge">{scope}</span>}
      </td>
      <td>
        <code>{version}</code> {isUnresolved && <span class="badge">{words.unresolved}</span>}
        {providers.map(({ project, path = project }) => (
          <a key={path} class="chip" href={hrefOf({ path })} title={path}>
            {project}
          </a>
        ))}
      </td>
      <td>
        <PlaceLink {...stated} />
      </td>
    </>
  );
}
