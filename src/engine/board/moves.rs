//! The conflicts between moves as masks, for positions that are sets of moves.

use std::ops::Range;

use super::conflicts::Conflicts;
use super::mask::Mask;

/// How many positions are split at once.
pub(super) const LANES: usize = 4;

/// A byte for each move.
pub(super) type Bytes<const W: usize> = [[u8; 64]; W];

/// The bits of a link that say that one move spoils another. The rest say that it is spoiled.
pub(super) const SPOILS: u8 = 0x55;

/// The moves of a *start*: a position that the engine was given.
pub(super) struct Moves<const W: usize> {
    /// What each move spoils, with itself.
    pub spoils: Vec<Mask<W>>,
    /// What spoils each move, with itself.
    pub spoiled: Vec<Mask<W>>,
    /// Both of those. It goes on to one past the last bit, which is the first move of an empty set.
    pub near: Vec<Mask<W>>,
    /// The same again, for vector instructions. See [`SPOILS`].
    pub links: Vec<Bytes<W>>,
    /// The words in which each move has any conflict.
    pub spans: Vec<Range<usize>>,
    /// Whether every conflict goes both ways.
    pub mutual: bool,
    /// Each move's name and number, ascending.
    names: Vec<(u64, usize)>,
}

impl<const W: usize> Moves<W> {
    pub const BYTES_PER_MOVE: usize = 3 * size_of::<Mask<W>>() + size_of::<Bytes<W>>() + 32;

    pub fn new(conflicts: &Conflicts) -> Self {
        let mut spoils = vec![Mask::EMPTY; conflicts.len()];
        let (mut spoiled, mut near) = (spoils.clone(), spoils.clone());
        let mut links = vec![[[0; 64]; W]; conflicts.len()];
        for one in 0..conflicts.len() {
            spoils[one] = Mask::from_words(conflicts.row(one));
            for other in spoils[one].members() {
                spoiled[other].0[one / 64] |= 1 << (one % 64);
                links[one].as_flattened_mut()[other] |= SPOILS;
                links[other].as_flattened_mut()[one] |= !SPOILS;
            }
        }
        (0..near.len()).for_each(|one| near[one] = spoils[one] | spoiled[one]);
        let span = |near: &Mask<W>| {
            near.first() / 64..W - near.0.iter().rev().take_while(|&&word| word == 0).count()
        };
        let spans = near.iter().map(span).collect();
        near.resize(64 * W + 1, Mask::EMPTY);
        let mut names: Vec<_> = conflicts.names().iter().copied().zip(0..).collect();
        names.sort_unstable();
        Self { mutual: spoils == spoiled, spoils, spoiled, near, links, spans, names }
    }

    /// The moves of this start that a position consists of, if they have its names and conflicts.
    pub fn locate(&self, position: &Conflicts) -> Option<Mask<W>> {
        let place =
            |name| Some(self.names[self.names.binary_search_by_key(name, |it| it.0).ok()?].1);
        let places: Vec<usize> = position.names().iter().map(place).collect::<Option<_>>()?;
        let image = |moves: Mask<W>| Mask::of(moves.members().map(|one| places[one]));
        let all = Mask::of(places.iter().copied());
        let agrees =
            |one| image(Mask::from_words(position.row(one))) == self.spoils[places[one]] & all;
        (all.len() as usize == places.len() && (0..places.len()).all(agrees)).then_some(all)
    }

    #[inline]
    pub fn after(&self, position: Mask<W>, played: usize) -> Mask<W> {
        position - self.spoils[played]
    }

    /// The component of a position's first move, if it has one.
    #[inline]
    pub fn first_component(&self, position: Mask<W>) -> Mask<W> {
        if W > 2 && !position.is_empty() {
            return self.first_wide_component(position);
        }
        let mut others = position;
        let Some(first) = others.pop() else { return position };
        let (mut rim, mut apart) = (others & self.near[first], others - self.near[first]);
        while let Some(next) = rim.pop() {
            rim = rim | (self.near[next] & apart);
            apart = apart - self.near[next];
            if apart.is_empty() {
                break;
            }
        }
        position - apart
    }

    /// The same, where only some words of a move's conflicts are worth reading.
    fn first_wide_component(&self, position: Mask<W>) -> Mask<W> {
        let mut rim = Mask::<W>::only(position.first());
        let (mut apart, mut word) = (position - rim, 0);
        let mut words_apart = apart.0.iter().filter(|&&bits| bits != 0).count();
        while word < W && words_apart > 0 {
            if rim.0[word] == 0 {
                word += 1;
                continue;
            }
            let next = 64 * word + rim.0[word].trailing_zeros() as usize;
            rim.0[word] &= rim.0[word] - 1;
            for other in self.spans[next].clone() {
                let reached = apart.0[other] & self.near[next].0[other];
                apart.0[other] ^= reached;
                rim.0[other] |= reached;
                words_apart -= usize::from(reached != 0 && apart.0[other] == 0);
            }
            word = self.spans[next].start.min(word);
        }
        position - apart
    }

    /// The first component of each of several positions. A search for one waits on every load, so
    /// these take their steps together.
    #[inline]
    pub fn first_components(&self, positions: [Mask<W>; LANES]) -> [Mask<W>; LANES] {
        if W > 2 {
            return positions.map(|position| self.first_component(position));
        }
        let near = &self.near[..=64 * W];
        let mut rims: [_; LANES] = std::array::from_fn(|lane| positions[lane].least());
        let mut aparts: [_; LANES] = std::array::from_fn(|lane| positions[lane] - rims[lane]);
        loop {
            for _ in 0..2 {
                for (rim, apart) in rims.iter_mut().zip(&mut aparts) {
                    let reached = *apart & near[rim.first()];
                    *rim = rim.without_first() | reached;
                    *apart = *apart ^ reached;
                }
            }
            let are_empty = |masks: [Mask<W>; LANES]| {
                masks.into_iter().fold(Mask::EMPTY, |any, mask| any | mask).is_empty()
            };
            if are_empty(rims) | are_empty(aparts) {
                return std::array::from_fn(|lane| positions[lane] - aparts[lane]);
            }
        }
    }

    /// Without pairs of moves that conflict with nothing. These cancel even in misère play.
    #[inline]
    pub fn without_idle_pairs(&self, position: Mask<W>) -> Mask<W> {
        let (mut rest, mut unpaired) = (position, None);
        for idle in position.members().filter(|&m| self.near[m] & position == Mask::only(m)) {
            match unpaired.take() {
                Some(other) => rest = rest - Mask::only(other) - Mask::only(idle),
                None => unpaired = Some(idle),
            }
        }
        rest
    }

    /// With only one of any moves that spoil the same moves and are spoiled by the same. Such twins
    /// come and go together, and lead to the same position.
    ///
    /// `seen` is scratch, and may hold anything. A clash in it leaves a twin in, which is harmless.
    #[inline]
    pub fn without_twins(&self, position: Mask<W>, seen: &mut [u16; 4096]) -> Mask<W> {
        let mut kept = position;
        for one in position.members() {
            let spoils = self.spoils[one] & position;
            let place = &mut seen[(spoils.quick_hash() >> 52) as usize];
            let other = usize::from(std::mem::replace(place, one as u16)).min(one);
            if (other < one) & kept.has(other) & (self.spoils[other] & position == spoils)
                && self.spoiled[other] & position == self.spoiled[one] & position
            {
                kept = kept - Mask::only(other);
            }
        }
        kept
    }
}
