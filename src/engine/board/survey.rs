//! The options of a position, each split into components that are looked up.

use super::facts::Facts;
use super::mask::Mask;
use super::moves::LANES;
use super::search::{Run, Scratch, Search};
use super::table::{Key, Label};

/// An option, split into components.
#[derive(Clone, Copy)]
pub(super) struct Successor<const W: usize> {
    /// The xor of the values that are known.
    pub known: u32,
    /// The largest of the other components, which is only asked about one value at a time.
    pub largest: Mask<W>,
    pub size: u32,
    /// About `largest`.
    pub facts: Facts,
    /// The rest, whose values are found when the option is first searched.
    pub others: Mask<W>,
    pub played: u16,
    pub context: u16,
    pub cost: f32,
}

/// A component of an option.
#[derive(Clone, Copy)]
pub(super) struct Piece<const W: usize> {
    moves: Mask<W>,
    label: Label,
    option: usize,
}

impl<const W: usize> Successor<W> {
    #[inline]
    fn new(played: u16) -> Self {
        let (largest, others, facts) = (Mask::EMPTY, Mask::EMPTY, Facts::default());
        Self { known: 0, largest, size: 0, facts, others, played, context: 0, cost: 0.0 }
    }

    #[inline]
    fn add(&mut self, component: Mask<W>, facts: Facts) {
        if let Some(value) = facts.value() {
            self.known ^= value;
        } else if component.len() > self.size {
            self.others = self.others | self.largest;
            (self.largest, self.size, self.facts) = (component, component.len(), facts);
        } else {
            self.others = self.others | component;
        }
    }

    /// What this option, which is resolved, tells of its parent.
    #[inline]
    pub fn excluded(&self) -> Facts {
        self.facts.value().map_or(Facts::default(), |value| Facts::not(value ^ self.known))
    }
}

impl<const W: usize> Search<'_, W> {
    /// Splits and looks up every option. Lists those whose values are not known, and gives what
    /// the others exclude.
    #[inline(never)]
    pub(super) fn survey(&mut self, position: Key<W>) -> Run<Facts> {
        let (start, moves) = (position.start, &self.starts[position.start]);
        let Scratch { options, pieces, .. } = &mut *self.scratch;
        let mut facts = Facts::default();
        pieces.clear();
        let base = options.len();
        let (mut unplayed, mut fetched) = (position.moves, 0);
        while !unplayed.is_empty() {
            let played: [_; LANES] = std::array::from_fn(|_| unplayed.pop());
            let mut rests = [Mask::EMPTY; LANES];
            for (rest, played) in rests.iter_mut().zip(played) {
                *rest = played.map_or(Mask::EMPTY, |played| moves.after(position.moves, played));
            }
            let firsts = if self.misere { rests } else { moves.first_components(rests) };
            // By now the tags of the earlier pieces have come.
            pieces[fetched..].iter().for_each(|piece| self.table.prefetch_slot(piece.label));
            fetched = pieces.len();
            for ((played, mut rest), mut piece) in
                played.into_iter().flatten().zip(rests).zip(firsts)
            {
                let mut option = Successor::new(played as u16);
                if self.misere {
                    rest = moves.without_idle_pairs(rest);
                    (piece, option.known) = (rest, rest.is_empty().into());
                }
                while !rest.is_empty() {
                    if !self.misere && piece.without_first().is_empty() {
                        option.known ^= 1;
                    } else {
                        let label = Label::of_position(Key { start, moves: piece });
                        self.table.prefetch_tags(label);
                        pieces.push(
                            Piece { moves: piece, label, option: options.len() },
                            self.budget,
                        )?;
                    }
                    rest = rest - piece;
                    piece = moves.first_component(rest);
                }
                options.push(option, self.budget)?;
            }
        }
        pieces[fetched..].iter().for_each(|piece| self.table.prefetch_slot(piece.label));
        for &Piece { moves, label, option } in pieces.iter() {
            options[option].add(moves, self.table.facts(label, Key { start, moves }));
        }
        let mut kept = base;
        for index in base..options.len() {
            let is_known = options[index].largest.is_empty();
            facts.0 |= Facts::not(options[index].known).0 * u16::from(is_known);
            options[kept] = options[index];
            kept += usize::from(!is_known);
        }
        options.truncate(kept);
        Ok(facts)
    }
}
