/** Installs the agent skill in a client's folder. Clients share such folders, so a record says who uses each copy. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { dataFolder } from '../../options.ts';
import { CLI_PATH } from '../../shell.ts';
import { readSettings } from '../clients/client-settings.ts';
import { type Finding, ok, warning } from '../findings.ts';
import { readUserFile, writeUserFile } from '../user-file.ts';

const SKILL_FOLDER = join(dirname(CLI_PATH), '..', 'skills', 'project-index');

/** For each copy: the digest of what we wrote there, if we did, and the registrations that asked for it. */
const recordSchema = z
  .record(z.string(), z.object({ digest: z.string().optional(), users: z.array(z.string()) }))
  .catch({});

const recordFile = (): string => join(dataFolder(), 'skills.json');
const readRecord = (): z.infer<typeof recordSchema> => recordSchema.parse(readSettings(recordFile()));
const copyIn = (skillsFolder: string): string => join(skillsFolder, 'project-index', 'SKILL.md');
const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

export function usesSkill(skillsFolder: string, user: string): boolean {
  return readRecord()[copyIn(skillsFolder)]?.users.includes(user) ?? false;
}

/** A copy that the user has made or edited is theirs, and stays as it is. */
export function installSkill(skillsFolder: string, user: string): Finding {
  const [file, record] = [copyIn(skillsFolder), readRecord()];
  const [skill, present] = [readFileSync(join(SKILL_FOLDER, 'SKILL.md')), readUserFile(file)];
  const { digest, users = [] } = record[file] ?? {};
  const isOurs = !present || digestOf(present) === digest;
  if (isOurs && !present?.equals(skill)) writeUserFile(file, skill);
  record[file] = { digest: isOurs ? digestOf(skill) : digest, users: [...new Set([...users, user])] };
  writeUserFile(recordFile(), JSON.stringify(record, null, 2));
  if (isOurs || present.equals(skill)) return ok(`the skill is in ${file}`);
  return warning(
    `${file} is your own copy of the skill, so it is kept.`,
    'For the current one, delete it and run this again.',
  );
}

export function removeSkill(skillsFolder: string, user: string): Finding[] {
  const [file, record] = [copyIn(skillsFolder), readRecord()];
  if (!record[file]?.users.includes(user)) return [];
  const [{ digest }, present] = [record[file], readUserFile(file)];
  const users = record[file].users.filter((each) => each !== user);
  if (users.length > 0) record[file].users = users;
  else delete record[file];
  writeUserFile(recordFile(), JSON.stringify(record, null, 2));
  if (!present) return [];
  if (users.length > 0) return [ok(`${file} stays, for: ${users.join(', ')}`)];
  if (digestOf(present) !== digest) return [ok(`${file} stays, since it is your own copy`)];
  rmSync(readdirSync(dirname(file)).length === 1 ? dirname(file) : file, { recursive: true });
  return [ok(`deleted the skill, ${file}`)];
}
