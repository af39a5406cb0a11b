//! Grows a quotient by guessing, after Plambeck and Siegel.
//!
//! Counting the copies of a heap sets the least wrong position apart from all before it. Each
//! element then takes the value of its least position, and elements that no sum tells apart are
//! merged. The least wrong position rises at every round. The work depends little on the number of
//! heaps, but a guess can be far larger than the quotient, and the rounds need not end.

use super::candidate::{Candidate, Capped};
use super::heaps::{Heap, Heaps};
use super::monoid::{Element, Monoid, ONE, charge};
use super::verifier::Verifier;
use super::walk::{Key, Position, Walk};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// The state of the guessing for one new heap.
#[derive(Default)]
pub(super) struct Guesses {
    /// The last guess, with its least wrong position.
    refuted: Option<(Candidate, Position)>,
}

impl Guesses {
    /// The quotient of the heaps of `proved` and the next. After an error, it can be called again.
    pub fn grow(
        &mut self,
        proved: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<(Candidate, Verifier)> {
        let newest = proved.elements.len() as Heap;
        loop {
            let guess = match &self.refuted {
                Some((last, wrong)) => Counted::setting_apart(last, wrong, budget)?,
                None => Counted::with_new_heap(proved, newest, budget)?,
            };
            let guess = guess.reduced(heaps, budget)?;
            match Verifier::check(&guess, heaps, budget)? {
                Ok(verifier) => return Ok((guess, verifier)),
                Err(wrong) => {
                    #[cfg(test)]
                    assert!(self.refuted.as_ref().is_none_or(|(_, last)| *last < wrong));
                    self.refuted = Some((guess, wrong));
                }
            }
        }
    }
}

/// The pairs of an element and the counts of some heaps. The counts are a key's upper half.
struct Counted<'a> {
    base: &'a Monoid,
    cap: Capped,
    counts: Monoid,
    /// By heap.
    keys: MeteredVec<Key>,
}

const EMPTY: Key = 0;

impl<'a> Counted<'a> {
    fn new(candidate: &'a Candidate, budget: &Budget) -> Result<Self> {
        let mut keys = MeteredVec::default();
        candidate.elements.iter().try_for_each(|&x| keys.push(x.into(), budget))?;
        Ok(Self {
            base: &candidate.monoid,
            cap: candidate.cap,
            counts: Monoid::trivial(budget)?,
            keys,
        })
    }

    fn with_new_heap(proved: &'a Candidate, heap: Heap, budget: &Budget) -> Result<Self> {
        let mut counted = Self::new(proved, budget)?;
        counted.keys.push(ONE.into(), budget)?;
        counted.count(heap, 2, budget)?;
        Ok(counted)
    }

    /// Adds counters until `wrong` is the least position of its element.
    fn setting_apart(last: &'a Candidate, wrong: &[Heap], budget: &Budget) -> Result<Self> {
        let mut counted = Self::new(last, budget)?;
        let mut least = last.walk.least_position(counted.sum(wrong.iter().copied()) as usize);
        while let Some(at) = (0..wrong.len()).find(|&at| least.get(at) != Some(&wrong[at])) {
            let copies = wrong.iter().filter(|&&heap| heap == wrong[at]).count();
            counted.count(wrong[at], copies + 2, budget)?;
            let walk = counted.walk(budget)?;
            least = walk.least_position(walk.number_of_sum(counted.sum(wrong.iter().copied())));
        }
        Ok(counted)
    }

    /// Counts the copies of `heap` exactly below `index`, and from there on as odd or even.
    fn count(&mut self, heap: Heap, index: usize, budget: &Budget) -> Result<()> {
        let one_copy = self.counts.order() as Key;
        self.counts = self.counts.with_counter(index, budget)?;
        self.keys[heap as usize] += one_copy << Element::BITS;
        Ok(())
    }

    #[inline]
    fn product(&self, a: Key, b: Key) -> Key {
        let counts = |key: Key| (key >> Element::BITS) as Element;
        Key::from(self.counts.product(counts(a), counts(b))) << Element::BITS
            | Key::from(self.base.product(a as Element, b as Element))
    }

    fn add(&self, key: Key, heap: Heap) -> Key {
        self.product(self.keys[heap as usize], key)
    }

    fn sum(&self, heaps: impl Iterator<Item = Heap>) -> Key {
        heaps.fold(EMPTY, |key, heap| self.add(key, heap))
    }

    fn walk(&self, budget: &Budget) -> Result<Walk> {
        let mut heaps = 1..self.keys.len() as Heap;
        Walk::new(EMPTY, &mut heaps, &mut |key, heap| Ok(self.add(key, heap)), budget)
    }

    /// The value of each element's least position, if the elements before it are right.
    fn values(&self, walk: &Walk, heaps: &Heaps, budget: &Budget) -> Result<MeteredVec<Capped>> {
        let mut options = Vec::new();
        for &heap in &walk.generators {
            let mut keys = MeteredVec::default();
            for option in heaps.options(heap) {
                budget.tick(1)?;
                keys.push(self.sum(option), budget)?;
            }
            keys.sort_unstable();
            let mut distinct = MeteredVec::default();
            keys.chunk_by(Key::eq).try_for_each(|equal| distinct.push(equal[0], budget))?;
            options.push(distinct);
        }
        let place = |key: Key| {
            (key >> Element::BITS) as usize * self.base.order() + usize::from(key as Element)
        };
        let mut by_key = MeteredVec::filled(self.counts.order() * self.base.order(), 1, budget)?;
        let (mut values, mut letters) = (MeteredVec::filled(walk.len(), 1, budget)?, Vec::new());
        for number in 1..walk.len() {
            letters.clear();
            letters.extend(walk.letters(number));
            let (mut reached, mut reads) = (0u128, 0);
            for at in (0..letters.len()).filter(|&at| at == 0 || letters[at - 1] != letters[at]) {
                let others = letters[..at].iter().chain(&letters[at + 1..]);
                let rest = self.sum(others.map(|&letter| walk.generators[letter]));
                for &option in options[letters[at]].iter() {
                    reached |= 1 << by_key[place(self.product(rest, option))];
                }
                reads += letters.len() + options[letters[at]].len();
                if reached.trailing_ones() >= self.cap.into() {
                    break;
                }
            }
            values[number] = self.cap.min(reached.trailing_ones() as Capped);
            by_key[place(walk.keys[number])] = values[number];
            charge(2 * reads, budget)?;
        }
        Ok(values)
    }

    fn reduced(&self, heaps: &Heaps, budget: &Budget) -> Result<Candidate> {
        let walk = self.walk(budget)?;
        let values = self.values(&walk, heaps, budget)?;
        let actions = walk.actions(&mut |key, heap| Ok(self.add(key, heap)), budget)?;
        let first_alike = first_alike(&values, &actions, budget)?;
        let mut add = |number: Key, heap| {
            Ok(first_alike[walk.number_of_sum(self.add(walk.keys[number as usize], heap))])
        };
        let value_of = |number: Key| values[number as usize];
        Candidate::spanned(self.keys.len(), self.cap, 0, &mut add, &value_of, budget)
    }
}

/// For each element, the first that has the same value in every sum. This is Moore's method for
/// the least automaton: split the classes by where each action leads, until none splits.
fn first_alike(values: &[Capped], actions: &[u32], budget: &Budget) -> Result<MeteredVec<u32>> {
    const BYTES_PER_CLASS: usize = 32;
    let _lease = budget.lease(values.len() * BYTES_PER_CLASS)?;
    let mut classes = MeteredVec::default();
    values.iter().try_for_each(|&value| classes.push(u32::from(value), budget))?;
    let (mut finer, mut firsts) =
        (MeteredVec::filled(values.len(), 0, budget)?, foldhash::HashMap::default());
    let (mut count, mut quiet) = (0, 0);
    for action in actions.chunks(values.len()).cycle() {
        budget.tick(values.len() as u64)?;
        firsts.clear();
        for (number, &image) in action.iter().enumerate() {
            let pair = u64::from(classes[number]) << 32 | u64::from(classes[image as usize]);
            finer[number] = *firsts.entry(pair).or_insert(number as u32);
        }
        std::mem::swap(&mut classes, &mut finer);
        quiet = if firsts.len() == count { quiet + 1 } else { 0 };
        count = firsts.len();
        if quiet == actions.len() / values.len() {
            break;
        }
    }
    Ok(classes)
}
