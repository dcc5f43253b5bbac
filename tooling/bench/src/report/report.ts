// The results of a run, as they are written to JSON.
import type { Measurements } from '../measure/plan.js';
import type { Agreement } from './pixel-check.js';
import type { Verdict } from './targets.js';

export interface EntryReport extends Measurements {
  /** With the other engines' pictures. */
  agreement: Agreement | null;
  /** Whether it simulated just what the others did, if there were any. */
  hasSameBodies?: boolean;
  verdicts: Verdict[];
}

export interface RowReport {
  id: string;
  title: string;
  entries: EntryReport[];
  /** Why it did not run. */
  skipped?: string;
}

export interface Report {
  command: string;
  date: string;
  processor: string;
  platform: string;
  /** Of each engine, by package name. */
  versions: Record<string, string>;
  /** The canvas, and what makes the figures less than the method's, in words. */
  conditions: string[];
  rows: RowReport[];
}
