/** A project's tags and branches, each to be read or compared. */
import type { VNode } from 'preact';
import { go, hrefOf } from '../address.ts';
import { AndMore, Form, Notes, Table, useFilter, Waiting } from '../parts.tsx';
import { useAnswer } from '../server.ts';
import { words } from '../words.ts';

const MOST_SHOWN = 500;

export function Versions({ project }: { project: string }): VNode {
  const answer = useAnswer('versions', { project });
  const [filterBox, admits] = useFilter();
  if (!answer.value) return <Waiting answer={answer} />;
  const { versions, notes } = answer.value;
  const rows = versions
    .map((version, at) => ({
      ...version,
      older: version.kind === 'tag' && versions[at + 1]?.kind === 'tag' ? versions[at + 1].name : undefined,
    }))
    .filter(({ name }) => admits(name));
  const side = (name: string, label: string, chosen?: string): VNode => (
    <label>
      {label}{' '}
      <select name={name}>
        <option value="">{words.asServed}</option>
        {versions.map(({ name }) => (
          <option key={name} selected={name === chosen}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="narrow">
      <Notes notes={notes} />
      {versions.length === 0 ? (
        <p class="card blank">{words.nothing}</p>
      ) : (
        <>
          <div class="bar">
            <Form class="bar grows" onSend={({ from, to }) => go({ path: `${project}@${from}..${to}` })}>
              {side('from', words.compareFrom, versions[0].name)}
              {side('to', words.compareTo)}
              <button type="submit" class="primary">
                {words.compare}
              </button>
            </Form>
            {filterBox}
          </div>
          <Table head={[words.version, words.commits, words.compare]}>
            {rows.slice(0, MOST_SHOWN).map(({ name, kind, commit, older }) => (
              <tr key={name}>
                <td>
                  <a href={hrefOf({ path: `${project}@${name}/` })} data-step>
                    {name}
                  </a>{' '}
                  <span class="badge">{words[kind]}</span>
                </td>
                <td>
                  <a href={hrefOf({ path: `${project}@${name}`, view: 'history' })}>
                    <code>{commit ?? words.history}</code>
                  </a>
                </td>
                <td>
                  {older && <a href={hrefOf({ path: `${project}@${older}..${name}` })}>{words.sincePrevious(older)}</a>}
                </td>
              </tr>
            ))}
          </Table>
          <AndMore count={rows.length - MOST_SHOWN} />
        </>
      )}
    </div>
  );
}
