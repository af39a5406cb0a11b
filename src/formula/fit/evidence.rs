//! How much a sample can say for a formula that was picked from very many.

use crate::formula::function::Function;
use crate::formula::sample::Sample;
use crate::formula::term::Term;

/// So short a formula has no room for a lookup.
const ALWAYS_ALLOWED: usize = 8;

/// How often the fitting points, and the others, give a formula the chance to be wrong: by a
/// change of value along a series, and otherwise by any value but the commonest.
pub(super) fn surprises(sample: &Sample, is_series: bool) -> [usize; 2] {
    let halves = [&sample.fitting, &sample.held_out];
    if is_series {
        return halves
            .map(|it| it.iter().zip(it.iter().skip(1)).filter(|(a, b)| a.1 != b.1).count());
    }
    let mut counts = foldhash::HashMap::<i64, usize>::default();
    sample.iter().for_each(|(_, value)| *counts.entry(value).or_default() += 1);
    let commonest = counts.into_iter().max_by_key(|&(value, count)| (count, value)).map(|it| it.0);
    halves.map(|points| points.iter().filter(|&(_, value)| Some(value) != commonest).count())
}

/// Whether a term is longer than the number of facts that the sample holds about it: one for each
/// distinct value of what it uses. To a term that uses only the length, all the lists of one length
/// are one fact.
pub(super) fn may_be_a_lookup(sample: &Sample, term: &Term) -> bool {
    let mut used = Vec::new();
    let length = length_around_features(term, &mut used);
    let mut facts = foldhash::HashSet::default();
    length > ALWAYS_ALLOWED
        && sample.iter().all(|(point, _)| {
            facts.insert(used.iter().map(|it| term.part_at(it, point)).collect::<Vec<_>>());
            facts.len() < length
        })
}

/// The cost of a term, with little for each thing that it reads off a position. Those go to `used`.
fn length_around_features<'t>(term: &'t Term, used: &mut Vec<&'t Term>) -> usize {
    let is_feature = match term {
        Term::Unary(Function::LowestBit | Function::HighestBit, _) => true,
        Term::Unary(function, _) => function.is_logarithmic(),
        _ => matches!(term, Term::Argument(_) | Term::Len | Term::At(_) | Term::Fold(..)),
    };
    if is_feature {
        used.push(term);
        return term.cost().min(3);
    }
    let own = term.cost() - term.children().map(Term::cost).sum::<usize>();
    own + term.children().map(|child| length_around_features(child, used)).sum::<usize>()
}
