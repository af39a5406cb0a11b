//! Writes a quotient down as generators and relations, and names its elements.

use std::fmt::Write;

use super::candidate::Candidate;
use super::heaps::Heap;
use super::monoid::{Element, ONE};
use super::walk::{Key, Walk};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::Budget;

pub(super) struct Presentation {
    /// The first heaps outside the span of earlier ones, less any that the rest generate.
    pub generators: Vec<Heap>,
    /// The elements, in the order of their least words. Those words are their names.
    walk: Walk,
}

impl Presentation {
    pub fn of(quotient: &Candidate, budget: &Budget) -> Result<Self> {
        let span = |heaps: &[Heap]| {
            let mut add = |x: Key, heap: Heap| {
                Ok(quotient.monoid.product(quotient.elements[heap as usize], x as Element).into())
            };
            Walk::new(ONE.into(), &mut heaps.iter().copied(), &mut add, budget)
        };
        let mut generators = quotient.walk.generators.clone();
        for heap in generators.clone() {
            let others: Vec<Heap> = generators.iter().copied().filter(|&it| it != heap).collect();
            if span(&others)?.len() == quotient.monoid.order() {
                generators = others;
            }
        }
        Ok(Self { walk: span(&generators)?, generators })
    }

    /// In the order of their names.
    pub fn elements(&self) -> Vec<Element> {
        self.walk.keys.iter().map(|&key| key as Element).collect()
    }

    /// An element's place in that order.
    pub fn place(&self, x: Element) -> usize {
        self.walk.number_of_sum(x.into())
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.walk.len()).map(|place| spelt(self.walk.letters(place).collect())).collect()
    }

    /// Each word that is no name, though it is one without any one letter, and its element's place.
    pub fn relations(&self, quotient: &Candidate) -> Vec<(String, usize)> {
        let times = |x, letter: usize| {
            quotient.monoid.product(x, quotient.elements[self.generators[letter] as usize])
        };
        // Every part of a name is a name, so a name and a greater letter make one only as a step.
        let steps: foldhash::HashSet<(Element, usize)> = (self.walk.steps.iter())
            .map(|step| (self.walk.keys[step.from] as Element, step.generator))
            .collect();
        let mut relations = Vec::new();
        for (place, x) in self.elements().into_iter().enumerate() {
            let word: Vec<usize> = self.walk.letters(place).collect();
            let without = |at| word[..at].iter().chain(&word[at + 1..]).copied().fold(ONE, times);
            let shorter: Vec<Element> = (0..word.len())
                .filter(|&at| at == 0 || word[at - 1] != word[at])
                .map(without)
                .collect();
            for letter in word.first().map_or(0, |&greatest| greatest)..self.generators.len() {
                if !steps.contains(&(x, letter))
                    && shorter.iter().all(|&y| steps.contains(&(y, letter)))
                {
                    relations.push(([&[letter], &word[..]].concat(), self.place(times(x, letter))));
                }
            }
        }
        relations.arrange();
        relations.into_iter().map(|(word, place)| (spelt(word), place)).collect()
    }
}

/// `a` to `z`, then `a'` to `z'`, and so on.
pub(super) fn letter(generator: usize) -> String {
    format!("{}{}", char::from(b'a' + (generator % 26) as u8), "'".repeat(generator / 26))
}

/// A word whose letters are given from the greatest down, as in `ab2`.
fn spelt(word: Vec<usize>) -> String {
    let mut text = String::from(if word.is_empty() { "1" } else { "" });
    for equal in word.chunk_by(usize::eq).rev() {
        text += &letter(equal[0]);
        if equal.len() > 1 {
            _ = write!(text, "{}", equal.len());
        }
    }
    text
}
