/** A search whose further pages are added under the first. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SearchView } from '../../views.ts';
import { Waiting } from '../parts.tsx';
import { type Answer, asFailure, ask, type Failure, useAnswer } from '../server.ts';
import { words } from '../words.ts';

/** By its first page, which is kept for Back, all that a search has shown. */
const shownSoFar = new WeakMap<SearchView, SearchView>();

export function usePages(given: object | undefined, round?: unknown): Answer<SearchView> & { more: VNode } {
  const answer = useAnswer('search', given, round);
  const [state, setState] = useState<{ isLoading: boolean; failure?: Failure }>({ isLoading: false });
  const first = answer.value;
  const value = first && (shownSoFar.get(first) ?? first);
  const addPage = async (): Promise<void> => {
    if (!first || !value || state.isLoading) return;
    setState({ isLoading: true });
    try {
      const { hits, files, next, notes } = await ask('search', { ...given, offset: value.next });
      const warnings = notes.filter(
        ({ tone, en }) => tone === 'warning' && !value.notes.some((note) => note.en === en),
      );
      const all = {
        hits: [...value.hits, ...hits],
        files: [...value.files, ...files],
        notes: [...value.notes, ...warnings],
      };
      shownSoFar.set(first, { ...value, ...all, next });
      setState({ isLoading: false });
    } catch (error) {
      setState({ isLoading: false, failure: asFailure(error) });
    }
  };
  const more = (
    <>
      <Waiting answer={{ ...state, retry: addPage }} />
      {value?.next !== undefined && (
        <button type="button" class="more" onClick={addPage} data-step>
          {words.more}
        </button>
      )}
    </>
  );
  return { ...answer, value, more };
}
