//! What a checkpoint's values are of. It is stored whole and compared, so no two games can clash.

use std::fmt::{self, Write};

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::syntax::canonical_rules;

pub(crate) struct Identity {
    /// The place of the game among those of its file, and the file's [`canonical_rules`].
    pub(super) rules: MeteredVec<u8>,
    /// A line for each param, with its value.
    pub(super) params: MeteredVec<u8>,
}

impl Identity {
    pub fn of(world: &World, game: GameId) -> Result<Self> {
        let (program, budget) = (world.program(), world.budget());
        let (mut rules, mut params) = (Text::new(budget), Text::new(budget));
        rules.add(format_args!(
            "game {}\n{}",
            game.index(),
            canonical_rules(&program.source, budget)?
        ))?;
        for (param, name) in program.symbols.params() {
            match world.global(param) {
                Ok(value) => params.add(format_args!("{name} = {value}\n"))?,
                // A faulty default matters only if the game uses it, and then it is reported there.
                Err(error) if error.is_invalid() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Self { rules: rules.bytes, params: params.bytes })
    }

    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        [&self.rules, &self.params].into_iter().for_each(|text| checksum.update(text));
        checksum.finalize()
    }
}

/// Text that is written within the budget.
struct Text<'a> {
    bytes: MeteredVec<u8>,
    budget: &'a Budget,
    outcome: Result<()>,
}

impl<'a> Text<'a> {
    fn new(budget: &'a Budget) -> Self {
        Self { bytes: MeteredVec::default(), budget, outcome: Ok(()) }
    }

    fn add(&mut self, text: fmt::Arguments) -> Result<()> {
        self.write_fmt(text).or_else(|fmt::Error| self.outcome.clone())
    }
}

impl Write for Text<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let (bytes, budget) = (&mut self.bytes, self.budget);
        self.outcome =
            budget.tick(1).and_then(|()| bytes.extend_from_slice(text.as_bytes(), budget));
        if self.outcome.is_ok() { Ok(()) } else { Err(fmt::Error) }
    }
}
