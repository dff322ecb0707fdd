/** What differs between GitHub, GitLab and Gitea: where the list is, how a token is sent, and what an item says. */
import * as z from 'zod';
import type { Host } from '../config/config-file.ts';
import type { ListedRepository } from '../indexer/hosted-projects.ts';
import { Problem } from '../problem.ts';

export interface RemoteRepository extends ListedRepository {
  defaultBranch: string;
}

interface HostKind {
  title: string;
  /** The oldest repository comes first where the host can sort, so that a new one shifts no page. */
  firstPage(host: Host): string;
  headers(token: string | undefined): Record<string, string>;
  /** The user name that goes with a token in git's Basic authentication. */
  gitUser: string;
  /** Throws a `ZodError` if the items are not of this kind of host. */
  read(items: unknown, host: Host): RemoteRepository[];
}

const githubItem = z.object({
  id: z.number(),
  name: z.string(),
  clone_url: z.string(),
  default_branch: z.string().nullish(),
  private: z.boolean(),
  fork: z.boolean(),
  archived: z.boolean().default(false),
  visibility: z.string().default('public'),
});

function fromGithub(item: z.infer<typeof githubItem>): RemoteRepository {
  return {
    id: item.id,
    path: item.name,
    cloneUrl: item.clone_url,
    defaultBranch: item.default_branch ?? '',
    isFork: item.fork,
    isArchived: item.archived,
    isPrivate: item.private || item.visibility !== 'public',
  };
}

function githubApi(url: string): string {
  const { hostname } = new URL(url);
  const site = hostname.replace(/^www\./, '');
  return site === 'github.com' || site.endsWith('.ghe.com') ? `https://api.${site}` : `${url}/api/v3`;
}

const github: HostKind = {
  title: 'GitHub',
  firstPage: ({ url, owner }) =>
    `${githubApi(url)}/orgs/${owner}/repos?type=all&sort=created&direction=asc&per_page=100`,
  headers: (token) => ({ accept: 'application/vnd.github+json', ...(token && { authorization: `Bearer ${token}` }) }),
  gitUser: 'x-access-token',
  read: (items) => z.array(githubItem).parse(items).map(fromGithub),
};

const giteaItem = githubItem.extend({
  internal: z.boolean().default(false),
  owner: z.object({ visibility: z.string().default('public') }).optional(),
});

const gitea: HostKind = {
  title: 'Gitea',
  firstPage: ({ url, owner }) => `${url}/api/v1/orgs/${owner}/repos?limit=50`,
  headers: (token) => ({ accept: 'application/json', ...(token && { authorization: `token ${token}` }) }),
  gitUser: 'oauth2',
  read: (items) =>
    z
      .array(giteaItem)
      .parse(items)
      .map((item) => {
        // A repository that is not marked private is still hidden with its organisation.
        const isHidden = item.internal || (item.owner?.visibility ?? 'public') !== 'public';
        return fromGithub({ ...item, private: item.private || isHidden });
      }),
};

/** A caller with no token gets only public projects, and only some of their fields. */
const gitlabItem = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  http_url_to_repo: z.string(),
  default_branch: z.string().nullish(),
  visibility: z.string().optional(),
  repository_access_level: z.string().optional(),
  archived: z.boolean().default(false),
  forked_from_project: z.object({}).nullish(),
  marked_for_deletion_on: z.string().nullish(),
});

const gitlab: HostKind = {
  title: 'GitLab',
  firstPage: ({ url, owner, archived, tokenEnv }) =>
    `${url}/api/v4/groups/${encodeURIComponent(owner)}/projects` +
    `?include_subgroups=true&with_shared=false&order_by=id&sort=asc&per_page=100${archived || tokenEnv ? '' : '&archived=false'}`,
  headers: (token) => ({ accept: 'application/json', ...(token && { authorization: `Bearer ${token}` }) }),
  gitUser: 'oauth2',
  read(items, { owner, tokenEnv }) {
    const all = z.array(gitlabItem).parse(items);
    const own = all.filter((item) => item.path_with_namespace.toLowerCase().startsWith(`${owner.toLowerCase()}/`));
    if (own.length === 0 && all.length > 0) {
      throw new Problem(
        `its projects lie elsewhere, such as ${all[0].path_with_namespace}. Set owner to the group's present path.`,
      );
    }
    return own
      .filter((item) => !item.marked_for_deletion_on && item.repository_access_level !== 'disabled')
      .map((item) => ({
        id: item.id,
        path: item.path_with_namespace.slice(owner.length + 1),
        cloneUrl: item.http_url_to_repo,
        defaultBranch: item.default_branch ?? '',
        isFork: Boolean(item.forked_from_project),
        isArchived: item.archived,
        // A public project may show its code to members only.
        isPrivate:
          (item.visibility ?? (tokenEnv ? 'private' : 'public')) !== 'public' ||
          item.repository_access_level === 'private',
      }));
  },
};

export const HOST_KINDS: Record<Host['kind'], HostKind> = { github, gitlab, gitea };
