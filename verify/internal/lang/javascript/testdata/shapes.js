const text = `function no() { ${[1].map((n) => `}${n}`)} `, pattern = /[/{]'/g, half = (4) / 2 / 1;
function strict() {
  'use strict'
  return 1;
}
const add = (a, b) =>
  a +
  b
const object = n => ({ n }), later = async function () { return 1; };
function* counts() { yield 1; }
class Base { constructor() { this.base = 1; } }
class Box extends Base {
  #size = 3
  handle = () => 1
  constructor() {
    super()
    this.own = 1;
  }
  get size() { return this.#size; }
  static async *[Symbol.asyncIterator]() { yield 1; }
  catch(error) { return error; }
}
Base.prototype.old = function () { return 1; };
const api = { get(key) { return key; }, 'a-b': () => 1, deep: { run: function () { return 1; } } };
const wrapped = (function () {
  if (half) { /'/.test(text); }
  function inner() { return 1; }
  return inner;
})();
async function main() {
  const box = new Box();
  const results = [strict(), add(1, 2), object(1), await later(), ...counts(), box.own, box.size, box.handle(),
    box.catch(1), box.old(), api.get(1), api['a-b'](), api.deep.run(), wrapped()];
  console.log(JSON.stringify(results.filter((result) => result !== undefined)), box.base);
}
main();
