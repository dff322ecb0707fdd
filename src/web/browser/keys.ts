/** The keys that work in every view. */
import { isComposing } from './parts.tsx';

const FOCUSED_BY: Record<string, string | undefined> = { '/': '#query', t: '#go-to-file' };
const STEPS: Record<string, number | undefined> = { j: 1, k: -1 };
const ARROWS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

export function followKeys(): void {
  document.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement))
      return;
    const isTyping = target.matches('input, select');
    // The arrows scroll, except in a list and in the box above it.
    const isInList = target.matches('[data-step], #query, #go-to-file');
    const step = (isInList && ARROWS[key]) || (!isTyping && STEPS[key]);
    const next = step
      ? stepFrom(target, step)
      : !isTyping && FOCUSED_BY[key] && document.querySelector<HTMLElement>(FOCUSED_BY[key]);
    if (next) {
      event.preventDefault();
      next.focus();
      if (next instanceof HTMLInputElement) next.select();
    } else if (key === 'Escape' && isTyping) target.blur();
    else if (key === 'Escape') document.querySelector<HTMLElement>('[data-closes]')?.click();
  });
}

function stepFrom(from: HTMLElement, step: number): HTMLElement | undefined {
  const list = from.closest('[data-list]') ?? document.querySelector('main');
  const entries = [...(list?.querySelectorAll<HTMLElement>('[data-step]') ?? [])];
  return entries[entries.indexOf(from) + step];
}
