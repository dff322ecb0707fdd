/** Tells cheaply whether a name may be a handler or an operation, so that most usages searches load nothing for routes. */
import { grammarFor } from '../../code/grammars.ts';
import type { Tree } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import type { SearchContext } from '../context.ts';
import { scan } from '../grep/scan.ts';
import type { Scope } from '../scope.ts';
import { type NamePattern, parseName } from '../usages/name-pattern.ts';
import { wholeProjects } from '../usages/scans.ts';
import type { ListedRoute } from './handlers.ts';

/** The projects in which a name stands beside the declaration of a route, and those in which it is an `operationId`. */
interface RouteHints {
  declaring: Set<Tree>;
  specifying: Set<Tree>;
}

const MAX_LINES = 300;
/** Annotations stand this far above a method's name at most. */
const LINES_ABOVE = 12;
const ANNOTATION =
  /^\s*(?:\*\s*)?(@(\w+Mapping|\w+Exchange|GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete|Route|RequestLine|action|api_view|\w+\.(route|get|post|put|patch|delete))\b|#?\[(Http[A-Z]|Route))/;
const REGISTRATION =
  /\.(Map)?(get|post|put|patch|delete|all|any|handle|handlefunc|route)\(\s*(["'`](\/|["'`]|[A-Z]+ \/)|$)|\bRoute::|\b(re_)?path\(r?["']|add_url_rule/i;
const CONTROLLER_FILE = /controller\.(rb|php)$|(views?|viewsets?)(\/\w+)?\.py$/i;

export async function routesNamed(context: SearchContext, scope: Scope, query: string): Promise<ListedRoute[]> {
  const name = parseName(query);
  const { declaring, specifying } = await findRouteHints(context, scope, name);
  if (declaring.size + specifying.size === 0) return [];
  const routes = await (await import('./named-routes.ts')).findNamedRoutes(context, name, declaring, specifying);
  // Routes that were worked out in part may lack a prefix.
  return context.pacer.timedOut ? [] : routes;
}

async function findRouteHints(context: SearchContext, scope: Scope, name: NamePattern): Promise<RouteHints> {
  const { files } = context;
  const places: { file: number; line: number }[] = [];
  const note = (file: number, line: number): boolean => {
    if (!(files.traits(file) & (Trait.test | Trait.docs | Trait.vendored))) places.push({ file, line });
    return places.length < MAX_LINES;
  };
  await scan(context, scope, name.matcher, note);
  // A front end's specification is usually in another project.
  const others = context.view.projects.filter((project) => !scope.projects.includes(project));
  if (places.length > 0 && others.length > 0) {
    const matcher = {
      ...name.matcher,
      matchesIn: (block: Buffer) => (block.includes('operationId') ? name.matcher.matchesIn(block) : []),
    };
    await scan(context, wholeProjects(context, others), matcher, note);
  }
  const hints: RouteHints = { declaring: new Set(), specifying: new Set() };
  for (const { file, line } of places) {
    const { project, relativePath } = files.info(file);
    const [text] = files.lines(file, line, line);
    if (!grammarFor(relativePath)) {
      if (text.includes('operationId')) hints.specifying.add(project);
    } else if (REGISTRATION.test(text.slice(0, 500))) hints.declaring.add(project);
    else if (!hints.declaring.has(project) && name.pattern.test(files.sectionNames(file))) {
      const section = files.details(file).outline.find((each) => each.line === line);
      const above = section ? files.lines(file, Math.max(section.first, line - LINES_ABOVE), line) : [];
      if (above.some((each) => ANNOTATION.test(each)) || (section && CONTROLLER_FILE.test(relativePath)))
        hints.declaring.add(project);
    }
  }
  return hints;
}
