//! Files positions that play alike under one entry of the table.

use super::colouring::Colouring;
use super::facts::Facts;
use super::matching::Matcher;
use super::moves::Moves;
use super::table::{Key, Label, Slot, Table};

pub(super) struct Classifier<const W: usize> {
    mine: Colouring<W>,
    theirs: Colouring<W>,
    matcher: Matcher<W>,
    twins: Box<[u16; 4096]>,
}

/// The outcome of looking for a class.
pub(super) enum Class<'a, const W: usize> {
    Known(&'a Slot<W>),
    /// The entry to make for it.
    New(Label, Key<W>, Facts),
}

impl<const W: usize> Classifier<W> {
    pub fn new() -> Self {
        let (mine, theirs) = (Colouring::new(), Colouring::new());
        Self { mine, theirs, matcher: Matcher::new(), twins: Box::new([0; 4096]) }
    }

    /// See [`Colouring::repetition`], for the position that was classified last.
    pub fn repetition(&self) -> f32 {
        self.mine.repetition()
    }

    #[inline(never)]
    pub fn classify<'a>(
        &mut self,
        starts: &[Moves<W>],
        table: &'a Table<W>,
        position: Key<W>,
        misere: bool,
    ) -> Class<'a, W> {
        let Self { mine, theirs, matcher, twins } = self;
        let moves = &starts[position.start];
        let position = Key { moves: moves.without_twins(position.moves, twins), ..position };
        let label = Label::of_class(mine.refine(moves, position.moves));
        let found = table.find(label, |key| {
            key == position || {
                theirs.refine(&starts[key.start], key.moves);
                matcher.alike((moves, mine), (&starts[key.start], theirs))
            }
        });
        match found {
            Some(slot) => Class::Known(slot),
            None if !misere && matcher.mirrored((moves, mine)) => {
                Class::New(label, position, Facts::exactly(0))
            }
            None => Class::New(label, position, Facts::default()),
        }
    }
}
