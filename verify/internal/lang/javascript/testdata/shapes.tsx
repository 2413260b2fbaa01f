declare global { namespace JSX { interface IntrinsicElements { [tag: string]: any } } }
type Handler<T = {}> = { on: (event: T) => void, off: () => { done: boolean } };
interface Store<T extends { id: string }> { get: (id: string) => T, put(item: T): void }
export function pick(a: string): string;
export function pick(a: number): number;
export function pick(a: string | number): string | number {
  return typeof a === 'string' ? a.trim() : a + 1;
}
function shape<T extends { a: 1 }>(t: T): { a: T } | Map<string, { b: () => void }> { return { a: t }; }
const same = <T,>(t: T): T => t;
const typed: (n: number) => Map<string, number> = (n) => new Map<string, number>([['n', n]]);
const maker = (): ((n: number) => void) => () => {};
function isText(x: unknown): x is string { return typeof x === 'string'; }
function choose<T>(t: T): T extends string ? { a: 1 } : { b: 2 } { return t as any; }
const View = ({ items }: { items: string[] }) => (
  <ul title="it's">don't // {items.map((item) => <li key={item}>{item}<br /></li>)}</ul>
);
abstract class Base<T> { abstract run(t: T): void; log() { console.log(1); } }
class Box extends Base<{ a: 1 }> {
  private size: number;
  done?: (n: number) => void;
  constructor(readonly id: string) { super(); this.size = id.length! / 2; }
  run(): void {}
  log() { console.log(2); }
  get area(): number { return this.size; }
  set area(n: number) { this.size = n; }
  async load(): Promise<string[]> { return []; }
  *each(): Generator<number> { yield 1; }
}
namespace Tools { export function fail(): never { throw new Error(); } }
export default function () { return 1; }
declare function listen(at: string, f: (a: 1, b: { c: 1 }) => number): void; listen('a', (a, b) => { return a + b.c; });
