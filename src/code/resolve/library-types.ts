/** The little that is assumed of libraries, whose source is not at hand: how their containers hand out what they hold. */
import { UNKNOWN } from '../facts/facts.ts';
import { agree, asInstance, type ExternalValue, external, PRIMITIVE, type Value } from './values.ts';

const words = (list: string): RegExp => new RegExp(`^(?:${list.trim().split(/\s+/).join('|')})(?:Async)?$`, 'i');

const MAP = /(Map|Dictionary|Mapping|^dict|^Dict|^defaultdict|^Record|Cache)$/;
const FUTURE = /^(Promise|PromiseLike|Task|ValueTask|Awaitable)$/;
const CONTAINER = /(Array|List|Set|Map|Collection|Queue|Stack|Iterable|Iterator|Promise|Record|Observable|Ref)$/i;
const MAKES_LIST = /^(keys|values|entries|from)$/;
const FUNCTION = /^(Bi)?(Function|Consumer|Predicate|UnaryOperator|Func|Action)$/;

/** Types that have the members of their first argument. */
const TRANSPARENT = /^(Partial|Required|Readonly|NonNullable|Pick|Omit|Optional|Annotated|ClassVar|Final|Mapped)$/;

/** Members that give one item, those that give a container of the same items, and those that call back with an item. */
const GIVES_ITEM = words(`get getFirst getLast getOrNull getOrDefault getOrThrow getValue orElse orElseGet orElseThrow
  next peek poll pop shift at find findLast first last single firstOrNull lastOrNull singleOrNull firstOrDefault
  lastOrDefault singleOrDefault elementAt dequeue computeIfAbsent value current result`);
const GIVES_ITEMS = words(`stream parallelStream iterator filter filterNot sorted sortedBy sort reverse reversed slice
  subList distinct limit skip take drop findFirst findAny toList toSet toArray toMutableList asSequence values where
  orderBy orderByDescending thenBy include asNoTracking asEnumerable asQueryable copy configureAwait`);
const PASSES_ITEM =
  words(`forEach map flatMap mapNotNull mapToInt mapToLong filter filterNot find findIndex findLast some
  every any all none count anyMatch allMatch noneMatch removeIf ifPresent peek onEach sort sorted sortedBy groupBy
  associateBy sumOf first firstOrNull firstOrDefault single singleOrDefault where select selectMany sum orderBy
  orderByDescending thenBy include toDictionary then subscribe`);

const KEEPS_ENTITY = words(`createQueryBuilder where andWhere orWhere join innerJoin leftJoin orderBy addOrderBy
  setParameter setParameters setMaxResults setFirstResult distinct`);

/** Functions of containers and test libraries that give an instance of the type that they are given. */
const LOCATOR = words(
  'get getBean getInstance inject mock mockk spy createMock getService getRequiredService resolve make app',
);

export const isContainer = ({ name }: ExternalValue): boolean => CONTAINER.test(name);

/** Java's `Optional` is a container. Python's, with `isDynamic`, is the type itself or nothing. */
export function applyLibraryType(name: string, args: Value[], isDynamic: boolean): Value {
  if (isDynamic && TRANSPARENT.test(name)) return args[0] ?? UNKNOWN;
  if (isDynamic && name === 'Union') return agree(args);
  if (isDynamic && /^(type|Type)$/.test(name)) return args[0] ?? UNKNOWN;
  return external(name, args);
}

/** What `value[key]` gives, or with `isLoop` what a loop over it does. A map's loop gives keys or entries. */
export function itemOf({ name, args }: ExternalValue, isLoop = false): Value {
  if (MAP.test(name)) return (!isLoop && args.length === 2 && args[1]) || UNKNOWN;
  // PHP writes a list's keys too.
  const isKeyed = args.length === 2 && /^(array|iterable|\w*Collection)$/.test(name);
  return (args.length === 1 || isKeyed ? args.at(-1) : undefined) ?? UNKNOWN;
}

export function awaited(value: Value): Value {
  return value.kind === 'external' && FUTURE.test(value.name) ? (value.args[0] ?? UNKNOWN) : value;
}

/** What a container's property or method gives. Undefined if the member is none of those that are known. */
export function libraryMember(container: ExternalValue, member: string, isDynamic: boolean): Value | undefined {
  const item = itemOf(container);
  const { name, isInstance } = container;
  // Whatever these hold, what they give is a library's.
  if (isInstance ? isDynamic && PRIMITIVE.test(name) : /^(Object|Array)$/.test(name) && MAKES_LIST.test(member)) {
    return isInstance && member !== 'split' ? container : external('Array', [isInstance ? container : UNKNOWN]);
  }
  if (/^(Readonly)?Array$/.test(name) && isInstance && /^(length|join|indexOf|findIndex)$/.test(member))
    return external(member === 'join' ? 'string' : 'number');
  if (/^(Readonly)?Array$|^List$/.test(name) && /^(map|flatMap|concat|filter|slice|sort|reverse)$/.test(member)) {
    return external('Array', [/map|concat/i.test(member) ? UNKNOWN : item]);
  }
  if (item.kind === 'unknown') return undefined;
  if (GIVES_ITEM.test(member)) return item;
  if (!GIVES_ITEMS.test(member)) return undefined;
  if (MAP.test(container.name)) return /^values$/i.test(member) ? external('List', [item]) : undefined;
  return FUTURE.test(container.name) ? container : external('List', [item]);
}

/** Doctrine's repositories, and the queries that start from them, give their entity. A `select` may change that. */
export function doctrineResult({ name, args: [entity] }: ExternalValue, member: string): Value | undefined {
  if (entity?.kind !== 'type' || !/^((Service)?EntityRepository|QueryBuilder|Query)$/.test(name)) return undefined;
  if (/^(find|findOneBy\w*|getOneOrNullResult|getSingleResult)$/.test(member)) return entity;
  if (/^(findAll|findBy\w*|getResult|toIterable)$/.test(member)) return external('Array', [entity]);
  if (member === 'getQuery') return external('Query', [entity]);
  return KEEPS_ENTITY.test(member) ? external('QueryBuilder', [entity]) : UNKNOWN;
}

/** The first argument that a container's method passes to a callback. */
export function callbackItem(container: ExternalValue, method: string): Value {
  return PASSES_ITEM.test(method) ? itemOf(container, true) : UNKNOWN;
}

/** The type of one parameter of a library's function type, such as `Consumer<Order>`. */
export function functionTypeParameter({ name, args }: ExternalValue, index: number): Value {
  if (name === 'Expression' && args[0]?.kind === 'external') return functionTypeParameter(args[0], index);
  return (FUNCTION.test(name) && args[index]) || UNKNOWN;
}

/** For `getBean(Order.class)`, `inject(Order)` and `GetService<Order>()`. `given` is the type or the first argument. */
export function locate(name: string, given: Value | undefined): Value | undefined {
  if (!LOCATOR.test(name) || !given) return undefined;
  if (given.kind === 'external' && given.name === 'Class') return given.args[0];
  return given.kind === 'type' && !given.isInstance ? asInstance(given) : undefined;
}
