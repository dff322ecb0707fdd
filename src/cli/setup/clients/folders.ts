/** The folders in which several clients keep their files. */
import { homedir } from 'node:os';
import { join } from 'node:path';

export const inHome = (...steps: string[]): string => join(homedir(), ...steps);
export const xdgConfig = (): string => process.env.XDG_CONFIG_HOME || inHome('.config');
export const appData = (): string => process.env.APPDATA || inHome('AppData', 'Roaming');
export const sharedSkills = (): string => inHome('.agents', 'skills');
