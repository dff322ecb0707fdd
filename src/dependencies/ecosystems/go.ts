/** Go: go.mod, which states the version in force of every module that a build needs. */
import { type Ecosystem, MalformedManifest, type ManifestText } from '../manifest-files.ts';
import { type Dependency, declaredPackages, local, release, type SourceLine } from '../model.ts';

const MANIFEST = /(^|\/)go\.mod$/;

export const go: Ecosystem = {
  findPackages: (files) => declaredPackages('go', files.parseAll(MANIFEST, parseGoMod)),
  readModules: (files) =>
    files
      .parseAll(MANIFEST, parseGoMod)
      .map(([manifest, { dependencies }]) => ({ registry: 'go', manifest, dependencies })),
};

interface Directive {
  verb: string;
  words: string[];
  comment: string;
  stated: SourceLine;
}

function readDirectives(file: ManifestText): Directive[] {
  const directives: Directive[] = [];
  let block: string | undefined;
  for (const [at, line] of file.text.split('\n').entries()) {
    const [code, comment = ''] = line.split('//');
    const words: string[] = code.match(/[()]|[^\s()"`]+/g) ?? [];
    if (words.at(-1) === ')') block = undefined;
    else if (words[1] === '(') [block] = words;
    else if (words.length > 0) {
      const verb = block ?? words.shift() ?? '';
      directives.push({ verb, words, comment, stated: file.at(at + 1) });
    }
  }
  if (block) throw new MalformedManifest('a parenthesis is not closed');
  return directives;
}

function parseGoMod(file: ManifestText): { name: string; dependencies: Dependency[] } {
  const directives = readDirectives(file);
  const all = (wanted: string): Directive[] => directives.filter(({ verb }) => verb === wanted);
  const name = all('module').at(0)?.words.at(0);
  if (!name) throw new MalformedManifest('it has no module line');
  // The left side is a module, or one version of it.
  const replacements = new Map(
    all('replace').map((each) => [each.words.slice(0, each.words.indexOf('=>')).join(' '), each]),
  );
  const dependencies = all('require').map(({ words: [required, version], comment, stated }): Dependency => {
    if (!version) throw new MalformedManifest(`line ${stated.line} has no version`);
    const isDirect = !/^\s*indirect(;|\s*$)/.test(comment);
    const replacement = replacements.get(`${required} ${version}`) ?? replacements.get(required);
    if (!replacement) return { name: required, pin: release(version), isDirect, stated };
    const [target = '', targetVersion] = replacement.words.slice(replacement.words.indexOf('=>') + 1);
    const replaced = targetVersion
      ? { name: target, alias: target === required ? undefined : required, pin: release(targetVersion) }
      : { name: required, pin: local(target) };
    return { ...replaced, isDirect, stated: replacement.stated };
  });
  return { name, dependencies };
}
