/** Tells which files are manifests, and which of those mention a package. It parses none, so any search can afford it. */
import type { Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';

/** The endings of the paths that the ecosystems read, in a line for each. */
const ENDINGS = [
  /\/(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|yarn\.lock)/,
  /\/(pom\.xml|maven\.config)/,
  /\/((build|settings)\.gradle(\.kts)?|gradle\.(properties|lockfile))|\.versions\.toml/,
  /\/go\.mod/,
  /\/composer\.(json|lock)/,
  /\/(pyproject\.toml|setup\.(py|cfg)|(poetry|uv)\.lock)|requirements\/?[\w.-]*\.txt/,
  /\/Cargo\.(toml|lock)/,
  /\.((cs|fs|vb)proj|props|targets)|\/packages\.(config|lock\.json)/,
  /\/Gemfile(\.lock)?|\.gemspec/,
  /\/mix\.(exs|lock)/,
];
const MANIFEST = new RegExp(`(${ENDINGS.map(({ source }) => source).join('|')})$`);
/** The manifests in these folders came with other people's packages. */
const COPIED = /(^|\/)(_?vendor(ed)?|third[-_]?party|3rdparty|bower_components|site-packages)\//i;

export function isManifest(path: string): boolean {
  return MANIFEST.test(`/${path}`) && !COPIED.test(path);
}

const placesByTree = new WeakMap<Tree, Map<string, number>>();

/** A tree's manifests and lock files, each with its place in the tree's list of files. */
export function listManifests(tree: Tree): Map<string, number> {
  let manifests = placesByTree.get(tree);
  if (!manifests) {
    manifests = new Map();
    for (const [at, path] of tree.files.entries()) if (isManifest(path)) manifests.set(path, at);
    placesByTree.set(tree, manifests);
  }
  return manifests;
}

/** The projects that may depend on a package of one of these names. All that do are among them. */
export async function findPossibleUsers(searcher: Searcher, names: readonly string[]): Promise<Tree[]> {
  const words = names
    // A POM has the group and the artifact on two lines, and a Go module's path may end with any major version.
    .map((name) => name.replace(/^.*:|\/v\d+$/, ''))
    .flatMap((name) => [name, ...[...'-_.'].map((separator) => name.replace(/[-_.]/g, separator))]);
  const isPom = (path: string): boolean => path.endsWith('pom.xml');
  const files = [...searcher.projects, ...searcher.pastTrees].flatMap((tree) =>
    [...listManifests(tree)]
      .filter(([path]) => tree.parent === undefined || isPom(path))
      .map(([, at]) => tree.firstFile + at),
  );
  const mentions = await searcher.filesWithWords(files, [...new Set(words.filter(Boolean))]);
  const mentioning = new Set(mentions.map(({ project }) => project));
  // A POM inherits the dependencies of its parent, which may be in another project or in a version of one.
  const mayBeInherited = mentions.some(({ path }) => isPom(path));
  return searcher.projects.filter(
    (project) => mentioning.has(project) || (mayBeInherited && [...listManifests(project).keys()].some(isPom)),
  );
}
