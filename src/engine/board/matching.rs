//! Finds a map between the moves of two positions under which they play alike.
//!
//! Colours only guide the search. A map is accepted when every pair of moves has been checked, and
//! a search that takes long is given up, which costs time but never a wrong answer.

use super::colouring::Colouring;
use super::mask::Mask;
use super::moves::Moves;

/// A coloured position, with the moves that it is a set of.
pub(super) type Side<'a, const W: usize> = (&'a Moves<W>, &'a Colouring<W>);

const SHADES: usize = 1024;

#[inline]
fn shade(colour: u64) -> u16 {
    (colour >> (64 - SHADES.ilog2())) as u16
}

/// A move that has been mapped, and what is needed to try another image.
#[derive(Clone, Copy)]
struct Step<const W: usize> {
    from: usize,
    untried: Mask<W>,
    /// The moves next to those that were mapped before it.
    reached: Mask<W>,
}

pub(super) struct Matcher<const W: usize> {
    /// The moves of each shade on the side that is mapped to. Empty between searches.
    by_shade: Vec<Mask<W>>,
    shades: Vec<u16>,
    image: Vec<u16>,
    steps: Vec<Step<W>>,
}

impl<const W: usize> Matcher<W> {
    pub fn new() -> Self {
        let numbers = vec![0; 64 * W];
        Self {
            by_shade: vec![Mask::EMPTY; SHADES],
            shades: numbers.clone(),
            image: numbers,
            steps: Vec::new(),
        }
    }

    /// Whether two positions were found to be the same but for the names of the moves.
    pub fn alike(&mut self, one: Side<W>, other: Side<W>) -> bool {
        one.1.members.len() == other.1.members.len() && self.find(one, other, false)
    }

    /// Whether the moves of a position pair off in a symmetry under which none spoils its partner.
    /// The second player then wins by answering each move with its partner.
    pub fn mirrored(&mut self, position: Side<W>) -> bool {
        position.1.is_paired() && self.find(position, position, true)
    }

    #[inline(never)]
    fn find(&mut self, from: Side<W>, to: Side<W>, mirror: bool) -> bool {
        for (&(one, mine), &(other, theirs)) in from.1.members.iter().zip(&to.1.members) {
            self.shades[one] = shade(mine);
            let same = &mut self.by_shade[usize::from(shade(theirs))];
            *same = *same | Mask::only(other);
        }
        let found = self.backtrack(from, to.0, mirror);
        for &(_, colour) in &to.1.members {
            self.by_shade[usize::from(shade(colour))] = Mask::EMPTY;
        }
        found
    }

    #[inline]
    fn candidates(&self, of: usize) -> Mask<W> {
        self.by_shade[usize::from(self.shades[of])]
    }

    /// The move with the fewest candidates, which is the best one to start from.
    fn rarest(&self, among: Mask<W>) -> usize {
        let mut best = (u32::MAX, 0);
        for member in among.members() {
            best = best.min((self.candidates(member).len(), member));
            if best.0 <= 1 {
                break;
            }
        }
        best.1
    }

    #[inline]
    fn image_of(&self, moves: Mask<W>) -> Mask<W> {
        moves.members().fold(Mask::EMPTY, |all, one| all | Mask::only(self.image[one].into()))
    }

    #[inline]
    fn backtrack(&mut self, (mine, all): Side<W>, theirs: &Moves<W>, mirror: bool) -> bool {
        let mut patience = if mirror { 64 } else { 8 } * all.members.len() + 64;
        let (mut mapped, mut taken, mut reached) = (Mask::EMPTY, Mask::EMPTY, Mask::EMPTY);
        let mutual = mine.mutual && theirs.mutual;
        let mut resumed = None;
        self.steps.clear();
        while mapped != all.position {
            let (from, mut untried) = resumed.take().unwrap_or_else(|| {
                let rest = all.position - mapped;
                let next = rest & reached;
                let from = if next.is_empty() { self.rarest(rest) } else { next.first() };
                (from, self.candidates(from) - taken)
            });
            let spoils = self.image_of(mine.spoils[from] & mapped);
            let spoiled = if mutual { spoils } else { self.image_of(mine.spoiled[from] & mapped) };
            let image = std::iter::from_fn(|| untried.pop()).find(|&to| {
                // A mirror must be able to remain its own inverse.
                let may_pair = || match mapped.has(to) {
                    true => usize::from(self.image[to]) == from,
                    false => !taken.has(from) && !mine.near[from].has(to),
                };
                theirs.spoils[to] & taken == spoils
                    && (mutual || theirs.spoiled[to] & taken == spoiled)
                    && (!mirror || may_pair())
            });
            if let Some(to) = image {
                self.steps.push(Step { from, untried, reached });
                self.image[from] = to as u16;
                (mapped, taken) = (mapped | Mask::only(from), taken | Mask::only(to));
                reached = reached | mine.near[from];
                continue;
            }
            while resumed.is_none() {
                let Some(step) = self.steps.pop().filter(|_| patience > 0) else { return false };
                patience -= 1;
                mapped = mapped - Mask::only(step.from);
                taken = taken - Mask::only(self.image[step.from].into());
                reached = step.reached;
                resumed = (!step.untried.is_empty()).then_some((step.from, step.untried));
            }
        }
        true
    }
}
