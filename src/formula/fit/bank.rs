//! Small expressions in order of size, one for each distinct vector of values on a few points.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::exceptions::NEAR_ORIGIN;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::formula::function::{Function, Op};
use crate::formula::sample::{Sample, scrambled};
use crate::formula::term::Term;

/// In a vector, where the expression is undefined or too large to be of use.
pub(super) const UNDEFINED: i32 = i32::MIN;

const OPS: [Op; 13] = {
    use Op::*;
    [Remainder, Divide, Add, Subtract, Xor, Or, And, Min, Max, Distance, Multiply, Gcd, NimProduct]
};
const FUNCTIONS: [Function; 13] = {
    use Function::*;
    [
        TrailingZeros,
        BitLength,
        Popcount,
        LowestBit,
        Isqrt,
        HighestBit,
        Golden,
        FibonacciPart,
        FactorCount,
        DistinctFactorCount,
        DivisorCount,
        LeastFactor,
        ExponentXor,
    ]
};
/// The costlier operations take only operands up to this size.
const SIMPLE: usize = 3;

/// A term that is not built from others here, with the size that it counts for.
pub(super) struct Leaf {
    pub term: Term,
    pub size: usize,
}

#[derive(Clone, Copy)]
enum Node {
    Leaf(usize),
    Unary(Function, usize),
    Binary(Op, usize, usize),
}

/// How many values an expression can be expected to take.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Spread {
    One,
    /// So few that a function of it would be fitted to little, and confirmed by less.
    Few,
    Many,
}

pub(super) struct Bank<'a> {
    sample: &'a Sample,
    leaves: &'a [Leaf],
    /// Indices of fitting points.
    lanes: &'a [usize],
    budget: &'a Budget,
    capacity: usize,
    nodes: Vec<(Node, Spread)>,
    vectors: MeteredVec<i32>,
    /// By the hash of the vector. A collision only loses a candidate.
    ids: foldhash::HashMap<u64, usize>,
    /// By size.
    levels: Vec<Range<usize>>,
    _lease: Lease,
}

impl<'a> Bank<'a> {
    pub fn new(
        sample: &'a Sample,
        leaves: &'a [Leaf],
        lanes: &'a [usize],
        capacity: usize,
        budget: &'a Budget,
    ) -> Result<Self> {
        // Under a small memory limit the search is shallower.
        let capacity = capacity.min(budget.memory_left() / (512 + 16 * lanes.len()));
        Ok(Self {
            sample,
            leaves,
            lanes,
            budget,
            capacity,
            nodes: Vec::new(),
            vectors: MeteredVec::default(),
            ids: foldhash::HashMap::default(),
            levels: vec![Range::default()],
            _lease: budget.lease(capacity * 128)?,
        })
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_full(&self) -> bool {
        self.len() >= self.capacity
    }

    /// The largest size that has been built.
    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn level(&self, size: usize) -> Range<usize> {
        self.levels.get(size).cloned().unwrap_or_default()
    }

    pub fn size(&self, id: usize) -> usize {
        self.levels.partition_point(|level| level.end <= id)
    }

    pub fn vector(&self, id: usize) -> &[i32] {
        &self.vectors[id * self.lanes.len()..][..self.lanes.len()]
    }

    pub fn is_constant(&self, id: usize) -> bool {
        self.nodes[id].1 == Spread::One
    }

    pub fn find(&self, vector: &[i32]) -> Option<usize> {
        self.ids.get(&FixedState::default().hash_one(vector)).copied()
    }

    pub fn term(&self, id: usize) -> Term {
        match self.nodes[id].0 {
            Node::Leaf(index) => self.leaves[index].term.clone(),
            Node::Unary(function, x) => self.term(x).apply(function),
            Node::Binary(op, a, b) => self.term(a).with(op, self.term(b)),
        }
    }

    /// Adds the expressions of the next size, as far as there is room, and gives their ids.
    pub fn grow(&mut self) -> Result<Range<usize>> {
        let (size, first) = (self.levels.len(), self.len());
        let mut vector = Vec::with_capacity(self.lanes.len());
        for node in self.leaves_and_functions(size) {
            self.add(node, &mut vector)?;
        }
        // A small operand goes first, with every operator, in case room runs out.
        for small in 1..size {
            for op in OPS.into_iter().filter(|op| 2 * small + op.cost() <= size) {
                let large = size - op.cost() - small;
                if op.cost() == 1 || large < SIMPLE {
                    self.combine(op, self.level(large), self.level(small), &mut vector)?;
                }
            }
        }
        self.levels.push(first..self.len());
        Ok(first..self.len())
    }

    /// The cheapest functions of the largest expressions, which are what the next size starts with.
    pub fn next_functions(&self) -> impl Iterator<Item = (Function, usize)> {
        let operands = self.level(self.depth()).filter(|&id| self.nodes[id].1 == Spread::Many);
        let cheap = || FUNCTIONS.into_iter().filter(|function| function.cost() == 1);
        operands.flat_map(move |id| cheap().map(move |function| (function, id)))
    }

    fn leaves_and_functions(&self, size: usize) -> Vec<Node> {
        let leaves = (0..self.leaves.len()).filter(|&index| self.leaves[index].size == size);
        let functions = FUNCTIONS.into_iter().flat_map(|function| {
            let inner = size.saturating_sub(function.cost());
            let operands =
                self.level(if function.cost() == 1 || inner <= SIMPLE { inner } else { 0 });
            let operands = operands.filter(|&id| self.nodes[id].1 == Spread::Many);
            operands.map(move |id| Node::Unary(function, id))
        });
        leaves.map(Node::Leaf).chain(functions).collect()
    }

    fn combine(
        &mut self,
        op: Op,
        large: Range<usize>,
        small: Range<usize>,
        vector: &mut Vec<i32>,
    ) -> Result<()> {
        for a in large {
            for b in small.clone().take_while(|&b| b <= a) {
                if self.is_full() {
                    return Ok(());
                }
                // Dividing a constant, or bits picked by one, seldom say anything new.
                let has_constant = self.is_constant(a) || self.is_constant(b);
                let is_idle = self.is_constant(a) && self.is_constant(b)
                    || has_constant
                        && matches!(op, Op::Or | Op::And | Op::Distance | Op::NimProduct);
                if is_idle {
                    continue;
                }
                for (a, b) in
                    [(b, a), (a, b)].into_iter().take(2 - usize::from(op.is_commutative()))
                {
                    if !(self.is_constant(a) && matches!(op, Op::Divide | Op::Remainder)) {
                        self.add(Node::Binary(op, a, b), vector)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, node: Node, vector: &mut Vec<i32>) -> Result<()> {
        if self.is_full() {
            return Ok(());
        }
        self.budget.tick(self.lanes.len() as u64)?;
        vector.clear();
        let spread = self.compute(node, vector);
        let undefined = vector.iter().filter(|&&value| value == UNDEFINED).count();
        let is_flat = || vector.iter().all(|&value| value == vector[0] || value == UNDEFINED);
        if 2 * undefined > vector.len() || spread != Spread::One && is_flat() {
            return Ok(());
        }
        let id = self.len();
        if *self.ids.entry(FixedState::default().hash_one(&vector[..])).or_insert(id) == id {
            self.vectors.extend_from_slice(vector, self.budget)?;
            self.nodes.push((node, spread));
        }
        Ok(())
    }

    fn compute(&self, node: Node, vector: &mut Vec<i32>) -> Spread {
        match node {
            Node::Leaf(index) => {
                let term = &self.leaves[index].term;
                let points = self.lanes.iter().map(|&lane| self.sample.fitting.get(lane).0);
                vector.extend(points.map(|point| narrow(term.at(point))));
                match term {
                    Term::Int(_) => Spread::One,
                    Term::Len => Spread::Few,
                    _ => Spread::Many,
                }
            }
            Node::Unary(function, x) => {
                vector.extend(self.vector(x).iter().map(|&x| narrow(function.apply(x.into()))));
                let is_root_of_root = matches!(
                    (function, self.nodes[x].0),
                    (Function::Isqrt, Node::Unary(Function::Isqrt, _))
                );
                if function.is_logarithmic() || is_root_of_root {
                    Spread::Few
                } else {
                    Spread::Many
                }
            }
            Node::Binary(op, a, b) => {
                let pairs = self.vector(a).iter().zip(self.vector(b));
                vector.extend(pairs.map(|(&a, &b)| lane(op, a, b)));
                match (op, self.nodes[a].1, self.nodes[b].1) {
                    (Op::Remainder, _, Spread::One) => Spread::Few,
                    (_, a, b) if a < b => b,
                    (_, a, _) => a,
                }
            }
        }
    }
}

pub(super) fn narrow(value: Option<impl TryInto<i32>>) -> i32 {
    value.and_then(|value| value.try_into().ok()).unwrap_or(UNDEFINED)
}

#[inline]
pub(super) fn lane(op: Op, a: i32, b: i32) -> i32 {
    if a == UNDEFINED || b == UNDEFINED { UNDEFINED } else { narrow(op.small(a.into(), b.into())) }
}

/// Up to `count` fitting points. They leave out the very smallest, which may be exceptions, and
/// favour small ones and rare values, which tell formulas apart.
pub(super) fn pick_lanes(sample: &Sample, count: usize) -> Vec<usize> {
    let fitting = &sample.fitting;
    let near =
        if sample.space.arity() == 1 && !sample.space.has_list { 8 } else { NEAR_ORIGIN - 1 };
    let is_near = |&index: &usize| sample.space.size(fitting.get(index).0) <= near;
    let first = (0..fitting.len() / 4).take_while(is_near).count();
    let mut shuffled: Vec<usize> = (first..fitting.len()).collect();
    shuffled.arrange_by_key(|&at| (scrambled(at as u64) >> 35) * (at + count).isqrt() as i64);
    let mut counts = foldhash::HashMap::<i64, usize>::default();
    let mut rest = shuffled.split_off(shuffled.len().min(count / 2));
    rest.arrange_by_key(|&index| {
        let before = counts.entry(fitting.get(index).1.min(16)).or_default();
        *before += 1;
        *before
    });
    shuffled.into_iter().chain(rest).take(count).collect()
}
