#![deny(warnings, rust_2018_idioms, unused_qualifications)]
use std::{cmp::Ordering, collections::HashMap, fmt, io, sync::LazyLock, time::Duration};

type Fallible<T> = Result<T, String>;
#[derive(Debug, PartialEq)]
enum Kind { Small, Large }
#[derive(Debug)]
struct Cart { item_count: u32, names: Vec<String> }
#[derive(Debug)]
struct Timed(Duration);

fn push(list: &mut Vec<u8>) { list.push(1) }
fn plain<'a>() -> (i64, f32, bool, &'a str, String, &'a [u8]) { (1, 1.0, true, "}", "a".into(), b"a") }
fn held() -> io::Result<(Option<Kind>, HashMap<u8, u8>, [u8; 2])> { Ok((Some(Kind::Small), [(1, 1)].into(), [1, 1])) }
const fn limit(n: usize) -> usize { n + 1 }
async fn later() -> u8 { 1 }
fn evens(n: &u8) -> impl Iterator<Item = u8> + '_ { (0..3).map(move |i| i * n) }
fn wait() -> Duration { Duration::from_secs(1) }
fn aliased() -> Fallible<
    u8, // A comment in a type.
> { Ok(1) }
fn order() -> Ordering { Ordering::Less }
fn any<T: Default>(t: T) -> T { t }
fn kind() -> Kind { Kind::Large }
impl Cart {
    fn new() -> Self { Cart { item_count: 1, names: vec!["a".into()] } }
    #[must_use]
    fn with(mut self, name: &str) -> Self { self.names.push(name.into()); self }
    #[cfg(test)]
    fn sample() -> Self { Self::new() }
}
impl fmt::Display for Cart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { write!(f, "{}", self.item_count) }
}
impl Timed { fn new() -> Self { Timed(Duration::from_secs(1)) } }
impl Default for Timed { fn default() -> Self { Self::new() } }
static TWICE: fn(u8) -> u8 = |n| n * 2;
static NAMES: LazyLock<Vec<u8>> = LazyLock::new(|| { vec![1] });

fn main() {
    let (mut list, cart) = (vec![], Cart::new().with("b"));
    push(&mut list);
    drop(later());
    print!("{list:?} {:?} {:?} {} {} {:?} {:?} ", plain(), held(), limit(1), evens(&2).count(), wait(), aliased());
    print!("{:?} {} {:?} {cart:?} <{cart}> {:?} {} {:?}", order(), any(1), kind(), Timed::default().0, TWICE(1), *NAMES);
}
