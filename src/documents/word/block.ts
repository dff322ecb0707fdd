import type { Aside, Table } from '../text-builder.ts';

export type Block = { text: string; heading?: { level: number; name: string } } | Table | Aside;
