import type { Cell } from './cells.ts';

/** The lifeline that a cell is, or lies on as a bar. */
export function lifelineOf(cell: Cell | undefined): Cell | undefined {
  return !cell || cell.type === 'umlLifeline' ? cell : lifelineOf(cell.parent);
}

/** A sequence diagram is read downwards, but the file lists its messages as they were drawn. Other lines go first. */
export function inTimeOrder(connectors: Cell[], cells: Cell[]): Cell[] {
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const heightOf = ({ attributes, style, bendY }: Cell) => {
    const ends = [byId.get(attributes.source), byId.get(attributes.target)];
    if (!ends.some(lifelineOf)) return Number.MIN_SAFE_INTEGER;
    const [exit, entry] = ['exitY', 'entryY'].map((key, index) => {
      const box = ends[index]?.box;
      return box && style.has(key) ? box.y + box.height * Number(style.get(key)) : undefined;
    });
    // With no fixed point, a message runs level where both ends have begun.
    return exit ?? entry ?? bendY ?? Math.max(...ends.map((end) => end?.box?.y ?? 0));
  };
  return connectors
    .map((connector) => ({ connector, height: heightOf(connector) }))
    .sort((a, b) => a.height - b.height)
    .map(({ connector }) => connector);
}
