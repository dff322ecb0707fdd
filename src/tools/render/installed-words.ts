/** The words for installed packages: their list, the remark that names a version, and the commands that fetch one. */
import type { PackageUse } from '../../dependencies/dependency-graph.ts';
import { PAST_TIME_MS } from '../../limits.ts';
import type { InstalledCopy } from '../../past/mount-package.ts';
import { INSTALLED, pastTreeName } from '../../store/tree-facts.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted, listWithin } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { InstalledList, InstalledRefusal, InstalledRemark, ListedPackage } from '../reply/installed-reply.ts';
import { pinText } from './dependency-words.ts';
import { oversizeWords } from './past-refusal-words.ts';

const BYTES = { name: 120, path: 300, list: 160, place: 120 };

/** By the file that states the version. The first that fits is taken. */
const INSTALL_COMMANDS: [file: RegExp, command: string][] = [
  [/pnpm-lock\.yaml$/, 'pnpm install'],
  [/yarn\.lock$/, 'yarn install'],
  [/(package-lock|npm-shrinkwrap)\.json$/, 'npm ci'],
  [/package\.json$/, 'npm install'],
  [/composer\.\w+$/, 'composer install'],
  [/go\.mod$/, 'go mod download'],
  [/Cargo\.\w+$/, 'cargo fetch'],
  [/uv\.lock$/, 'uv sync'],
  [/poetry\.lock$/, 'poetry install'],
  [/(Gemfile(\.lock)?|\.gemspec)$/, 'bundle config set --local path vendor/bundle; bundle install'],
];

const SHORT_STATES = {
  linked: 'a link, which is not followed',
  'another package': 'another package is in its place',
  'bad name': 'not a valid name',
  'not supported': 'not read for this ecosystem',
  withheld: 'withheld',
};

export function installedLines({ packages }: InstalledList): string[] {
  return packages.map((entry) => printableLine(`${clipEnd(entry.path, BYTES.path)}  ${packageStateWords(entry)}`));
}

function packageStateWords({ use, state }: ListedPackage): string {
  const notes = [use.scope && clipEnd(use.scope, BYTES.name), !use.isDirect && 'indirect'];
  if (state.kind === 'installed') notes.push(!state.isInForce && `the project has ${pinText(use.pin) || 'no version'}`);
  else if (state.kind !== 'not installed') notes.push(SHORT_STATES[state.kind]);
  else notes.push(use.registry === 'maven' ? 'no source jar' : state.kind);
  const version = state.kind === 'installed' ? (state.version ?? 'unknown version') : pinText(use.pin);
  const noted = notes.filter(Boolean).join(', ');
  return [version, noted && `(${noted})`].filter(Boolean).join(' ');
}

export function installedRemarkWords(remark: InstalledRemark): string {
  if (remark.kind === 'installed list') {
    const { shown, leftOut } = remark;
    if (shown.length + leftOut === 0) return 'No served manifest names a package.';
    return [
      'Read or search a package by its path.',
      shown.some(({ state }) => state.kind === 'not installed') && 'One that is missing gives the command to fetch it.',
      leftOut > 0 && `Left out: ${counted(leftOut, 'indirect package')} that cannot be read.`,
    ]
      .filter(Boolean)
      .join(' ');
  }
  const { use, copy, otherPaths, isStale } = remark;
  return [
    `installed: ${clipEnd(use.name, BYTES.name)} ${copy.version ?? 'of an unknown version'}${copyWords(use, copy)}`,
    isStale && `${statedWords(use)} may have changed since it was indexed`,
    otherPaths.length > 0 && `also ${listWithin(otherPaths, BYTES.list, counted(otherPaths.length, 'other version'))}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function copyWords(use: PackageUse, { isInForce, place, version }: InstalledCopy): string {
  if (isInForce) return '';
  const stated = `${statedWords(use)} has ${pinText(use.pin) || 'no version'}`;
  if (use.pin.kind === 'release') return `, ${version ? 'NOT' : 'perhaps not'} the version in force: ${stated}`;
  return place === 'cache' ? `, from a cache and perhaps NOT the version in force: ${stated}` : `; ${stated}`;
}

function statedWords({ stated }: PackageUse): string {
  return `${clipEnd(stated.path, BYTES.place)}:${stated.line}`;
}

export function installedRefusalWords(project: string, refusal: InstalledRefusal): string {
  const list = pastTreeName(project, INSTALLED);
  switch (refusal.kind) {
    case 'not set':
      return `The installed packages of ${project} are not served. ${refusal.nextStep}`;
    case 'no checkout':
      return `Nothing is installed for ${project}, since it is read from a URL or a bare repository. The user can index a checkout of it, or the package's own repository.`;
    case 'out of reach':
      return `The folder of ${project} is out of reach of this server, so its installed packages cannot be read. Read ${project} with section :dependencies for their versions.`;
    case 'too costly':
      return `incomplete: that was too much to read in one call, which has ${PAST_TIME_MS / 1000} s. Add a package, a folder or a file to the path.`;
    case 'no history':
      return 'An installed package has no history. Look for a changelog among its files.';
    case 'no package named':
      return `A search covers one installed package. Name it in the path, as in ${clipEnd(refusal.example, BYTES.path)}; read ${list} for them all.`;
    case 'no such package': {
      const { near, broken } = refusal;
      const guess = near.length > 0 ? ` Did you mean ${listWithin(near, BYTES.path, 'a longer name')}?` : '';
      const unread = broken > 0 ? ` ${counted(broken, 'manifest')} could not be read.` : '';
      return printableLine(
        `No served manifest or lock file of ${project} names that package, other than as a local folder.${unread}${guess} Read ${list} for those that it has.`,
      );
    }
    case 'no such version':
      return printableLine(
        `That version is not installed for ${project}. ${statedWords(refusal.use)} has ${packageWords(refusal.use)}.`,
      );
    case 'unavailable':
      return printableLine(unavailableWords(refusal));
  }
}

function packageWords({ name, pin }: PackageUse): string {
  return `${clipEnd(name, BYTES.name)} ${pinText(pin)}`.trim();
}

function unavailableWords({ use, answer }: Extract<InstalledRefusal, { kind: 'unavailable' }>): string {
  const it = packageWords(use);
  switch (answer.kind) {
    case 'not installed':
      return use.registry === 'maven' ? missingJarWords(use) : `${it} is not installed. ${fetchWords(use)}`;
    case 'linked':
      return `${it} is a link to a folder outside the places for packages, which is not followed. The user can index that folder as a project.`;
    case 'another package':
      return `Another package is installed in the place of ${it}, so it is not read. ${fetchWords(use)}`;
    case 'bad name':
      return `The name at ${statedWords(use)} is not a valid name of a package, so nothing is read for it.`;
    case 'not supported':
      return `Installed packages from ${use.registry} are not read. The user can index the repository of ${it} as a project.`;
    case 'withheld':
      return `${it} is withheld, by an exclude rule or by the limits on what you may see. Tell the user.`;
    case 'jar too large':
      return `The source jar of ${it} is over the limits for a document: maxDocumentBytes, and 256 MiB unpacked. The user can unpack it and index that folder.`;
    case 'jar corrupt':
      return `The source jar of ${it} is damaged or unreadable. The user can delete it from the cache, and fetch it again.`;
    case 'too large':
      return oversizeWords(answer);
  }
}

/** The name has been checked by now, and a release's version always is, so both are safe in a command. */
function missingJarWords(use: PackageUse): string {
  const [version, how] =
    use.pin.kind === 'release' ? [use.pin.version, ''] : ['VERSION', ', with its version in place of VERSION'];
  const command = `mvn dependency:get "-Dartifact=${use.name}:${version}:jar:sources" -Dtransitive=false`;
  return `Neither Maven's cache nor Gradle's has a source jar of ${packageWords(use)}. The user can fetch it${how}: ${command}`;
}

function fetchWords({ tree, registry, manifest, folder, stated, pin }: PackageUse): string {
  const known = INSTALL_COMMANDS.find(([file]) => file.test(stated.path))?.[1];
  const fileName = manifest.slice(manifest.lastIndexOf('/') + 1);
  const pip = `pip install ${/^[\w.-]+\.txt$/.test(fileName) ? `-r ${fileName}` : '.'}`;
  const command = registry === 'cargo' && pin.kind === 'git' ? 'cargo vendor' : (known ?? pip);
  const where = known
    ? stated.path.slice(0, stated.path.lastIndexOf('/'))
    : `${tree.name}/${folder}`.replace(/\/$/, '');
  const caveat = known === 'yarn install' ? ", unless it uses Plug'n'Play" : '';
  const condition = known ? caveat : ', with a .venv there active';
  return `The user can fetch it, in the folder of ${clipEnd(where, BYTES.place)}${condition}: ${command}`;
}
