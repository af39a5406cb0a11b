//! Questions about legal moves that need no list of them, so that they suit huge positions.

use foldhash::HashSet;

use super::moves;
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::base::limits::{Lease, with_stack};
use crate::base::number::saturating_usize;
use crate::engine::shape::{Amounts, HeapShape, Kind};
use crate::exact::analysis::Analysis;
use crate::language::eval::{BREAK, CONTINUE, List, Origin, Value, World};
use crate::language::position::{Component, Move, Position};
use crate::language::program::CoordinateType;
use crate::language::sum::{Part, Sum};

/// A move, with the items that its rule names.
#[derive(Clone, Debug)]
pub(crate) struct Taking {
    pub played: Move,
    /// Each is one number, or two for a cell or an edge. Empty unless the rule is a `take`.
    pub taken: Vec<Vec<i64>>,
    /// Whether two numbers are a cell.
    pub takes_cells: bool,
}

impl Analysis {
    /// Every way to move in a state with a set, a board or a graph, unless it is too large to show.
    /// Two that name different items may leave the same position.
    pub fn ways_to_move(&self, from: Part) -> Result<Vec<Taking>> {
        const MOST_WORDS: usize = 2000;
        let (world, main) = (&self.world, self.selected);
        let mut kinds = world.program().signature(from.game).coordinates().iter().map(|it| it.1);
        let Some(kind) =
            kinds.find(|kind| kind.has_items()).filter(|_| from.state.len() <= MOST_WORDS)
        else {
            return Ok(Vec::new());
        };
        let component = Component::new(world, from, from.game != main);
        let (mut ways, mut seen, mut lease, mut bytes) =
            (Vec::new(), HashSet::default(), Lease::default(), 0);
        let mut visit = |option: &Sum, origin: Origin| {
            let numbers = |item: Value| match item {
                Value::Int(number) => vec![number],
                _ => item.as_pair().map(Vec::from).unwrap_or_default(),
            };
            let named =
                origin.taken.zip(origin.rule).map(|(taken, place)| taken.clone().list(place));
            let taken: Vec<_> =
                named.transpose()?.iter().flat_map(List::iter).map(numbers).collect();
            let (to, mut sorted) = (Position::new(world, option, main).sorted(), taken.clone());
            sorted.sort_unstable();
            if seen.insert((to.clone(), sorted)) {
                bytes += moves::footprint(option) + size_of_val(from.state);
                lease.cover(bytes, world.budget())?;
                let played = Move { index: 0, from: component.clone(), to, line: origin.line };
                ways.push(Taking { played, taken, takes_cells: kind == CoordinateType::Board });
            }
            CONTINUE
        };
        with_stack(|| world.for_each_move(from.game, from.state, &mut visit))?;
        Ok(ways)
    }

    pub fn count_moves(&mut self, position: &Sum, most: usize) -> Result<usize> {
        let mut count = 0usize;
        for part in position.parts() {
            if count >= most {
                break;
            }
            let each = with_stack(|| self.count_options(part, most - count))?;
            let copies = saturating_usize(part.copies);
            count = count.saturating_add(each.saturating_mul(copies));
        }
        Ok(count.min(most))
    }

    pub fn find_move(&self, from: Part, to: &Sum) -> Result<Option<Move>> {
        let (world, main) = (&self.world, self.selected);
        let mut sorted = Sum::default();
        let mut parts: Vec<Part> = to.parts().collect();
        parts.arrange_by_key(|part| part.state);
        for equal in parts.chunk_by(|a, b| (a.game, a.state) == (b.game, b.state)) {
            let copies = equal.iter().fold(0u64, |sum, part| sum.saturating_add(part.copies));
            sorted.push(Part { copies, ..equal[0] }, world.budget())?;
        }
        let to = Position::new(world, to, main).sorted();
        let line = with_stack(|| match HeapShape::of(world, from.game)? {
            Some(shape) if from.state[0] >= shape.settled_from => {
                line_by_shape(world, &shape, from, &sorted)
            }
            _ => self.line_by_rules(from, &to),
        })?;
        let from = Component::new(world, from, from.game != main);
        Ok(line.map(|line| Move { index: 0, from, to, line }))
    }

    fn count_options(&mut self, part: Part, most: usize) -> Result<usize> {
        if let Some(heaps) = self.answers.exact_mut().heaps(&self.world, part.game)?
            && let Some(listing) = heaps.listing(part.state[0], None)
        {
            return Ok(listing.first(&self.world, self.selected, most)?.len());
        }
        let (mut options, mut lease, mut largest) = (HashSet::default(), Lease::default(), 0);
        self.world.for_each_move(part.game, part.state, &mut |option, _| {
            largest = moves::footprint(option).max(largest);
            lease.cover((options.len() + 1).saturating_mul(largest), self.world.budget())?;
            options.insert(Position::new(&self.world, option, self.selected).sorted());
            if options.len() < most { CONTINUE } else { BREAK }
        })?;
        Ok(options.len())
    }

    fn line_by_rules(&self, from: Part, to: &Position) -> Result<Option<usize>> {
        let mut line = None;
        self.world.for_each_move(from.game, from.state, &mut |option, origin| {
            let is_wanted = Position::new(&self.world, option, self.selected).sorted() == *to;
            line = is_wanted.then_some(origin.line);
            if is_wanted { BREAK } else { CONTINUE }
        })?;
        Ok(line)
    }
}

/// `to` is sorted, with equal heaps merged.
fn line_by_shape(world: &World, shape: &HeapShape, from: Part, to: &Sum) -> Result<Option<usize>> {
    if to.len() == 0 || to.parts().any(|part| part.game != from.game) {
        return Ok(None);
    }
    let n = from.state[0];
    let (smallest, largest) = (to.part(0).state[0], to.part(to.len() - 1).state[0]);
    let copies = |part: Part| i64::try_from(part.copies).unwrap_or(i64::MAX);
    let count = to.parts().map(copies).fold(0, i64::saturating_add);
    let are_unequal = to.parts().all(|part| part.copies == 1);
    let taken = to
        .parts()
        .try_fold(n, |left, part| left.checked_sub(part.state[0].checked_mul(copies(part))?));
    let takes_one_of = |amounts: &Amounts| -> Result<bool> {
        Ok(match (amounts, taken) {
            (Amounts::Runs(runs), Some(amount @ 0..)) => runs.contains(amount),
            (Amounts::Scattered(set), Some(amount @ 1..)) => {
                set.between(amount, amount, world)?.len() > 0
            }
            _ => false,
        })
    };
    for family in &shape.families {
        let allows = match &family.kind {
            Kind::Take { amounts, least } => {
                count == 1 && smallest >= *least && takes_one_of(amounts)?
            }
            Kind::Window { first, last, least } => {
                count == 1 && (first.at(n).max(*least)..=last.at(n)).contains(&smallest)
            }
            Kind::Split { amounts, parts, least_part, unequal } => {
                let fits = parts.contains(count) && smallest >= *least_part;
                fits && (are_unequal || !unequal) && takes_one_of(amounts)?
            }
            Kind::TwoSmaller { least, gap, unequal } => {
                count == 2 && smallest >= *least && largest <= n - gap && (are_unequal || !unequal)
            }
            Kind::Divisors { takes, least_divisor, least } => {
                let divisor = if *takes { n - smallest } else { smallest };
                let divides = divisor >= *least_divisor && n % divisor == 0;
                count == 1 && (*least..n).contains(&smallest) && divides
            }
        };
        if allows {
            return Ok(Some(family.line));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use crate::testing::{reference, solver};

    const RULES: [&str; 12] = [
        "take-any",
        "take-from-set {1, 3, 4}\ntake-from-set squares",
        "take-from-set 1..n / 2",
        "take-from-set {1, 2} then maybe split-into-two",
        "octal 0.137",
        "split-into-two unequal\ntake-any",
        "split-into-two smaller",
        "split-into 2.. unequal",
        "take-from-set {2} then split-into 3",
        "take-from-set divisors(n) except {n}",
        "move to d for d in divisors(n) if d < n",
        "move to 2 copies of k for k in 0..<n\nmove to nothing if n > 0",
    ];

    #[test]
    fn a_move_is_found_just_when_it_is_listed() {
        let triples = (0..5).flat_map(|a| (a..6).flat_map(move |b| (b..7).map(move |c| [a, b, c])));
        let pairs = (0..11).flat_map(|a| (0..=a).map(move |b| format!("{a} {b}")));
        let targets: Vec<String> = (triples.map(|[a, b, c]| format!("{a} {b} {c}")))
            .chain(pairs)
            .chain((0..12).map(|heap| heap.to_string()))
            .chain(["nothing".to_owned()])
            .collect();
        for rules in RULES {
            let (mut solver, mut reference) = (solver(rules), reference(rules));
            let targets: Vec<_> = targets.iter().map(|to| solver.position(to).unwrap()).collect();
            for heap in 0..11 {
                let from = solver.position(&heap.to_string()).unwrap();
                let listed = reference.moves(&from, usize::MAX).unwrap();
                assert_eq!(solver.count_moves(&from, usize::MAX).unwrap(), listed.len());
                for to in &targets {
                    let expected = listed.iter().find(|played| played.to == to.clone().sorted());
                    let found = solver.find_move(&from.components()[0], to).unwrap();
                    assert_eq!(found.as_ref(), expected, "{rules}: {from} -> {to}");
                }
            }
        }
    }

    #[test]
    fn the_moves_of_a_huge_heap_are_counted_without_a_list_of_its_amounts() {
        for rules in ["octal 0.1[3]", "take-from-set (1..) except {2}", "take-from-set odds"] {
            let mut solver = solver(rules);
            assert_eq!(solver.count_moves(&solver.position("1e18").unwrap(), 50).unwrap(), 50);
        }
    }

    #[test]
    fn counting_stops_early() {
        let mut solver = solver("game g(a, b) { move to (a - k, b) for k in 1..a }");
        for (position, count) in [("(1e18, 0)", 50), ("7 copies of (3, 0)", 21), ("(0, 0)", 0)] {
            assert_eq!(solver.count_moves(&solver.position(position).unwrap(), 50).unwrap(), count);
        }
    }
}
