//! What a checkpoint's values are of. It is stored whole and compared, so no two games can clash.

use std::fmt::Display;

use crate::error::Result;
use crate::eval::{Recipe, Value, World};
use crate::limits::{Budget, MeteredVec};
use crate::program::GameId;

#[derive(Default)]
pub(crate) struct Identity {
    /// The number of the game within its file, and the file's text.
    pub(super) rules: MeteredVec<u8>,
    pub(super) params: MeteredVec<u8>,
}

impl Identity {
    pub fn of(world: &World, game: GameId) -> Result<Self> {
        let (program, budget, mut identity) = (world.program(), world.budget(), Self::default());
        let mut rules = Text { bytes: &mut identity.rules, budget };
        rules.add(format_args!("game {}\n{}", game.index(), program.source.text))?;
        let mut params = Text { bytes: &mut identity.params, budget };
        for (param, name) in program.symbols.params() {
            params.add(format_args!("{name} = "))?;
            match world.global(param) {
                Ok(value) => params.add_value(value)?,
                // A faulty default matters only if the game uses it, and then it is reported there.
                Err(error) if error.is_invalid() => {}
                Err(error) => return Err(error),
            }
            params.add("\n")?;
        }
        Ok(identity)
    }
}

struct Text<'a> {
    bytes: &'a mut MeteredVec<u8>,
    budget: &'a Budget,
}

impl Text<'_> {
    fn add(&mut self, piece: impl Display) -> Result<()> {
        self.budget.tick(1)?;
        self.bytes.extend_from_slice(piece.to_string().as_bytes(), self.budget)
    }

    fn add_value(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::List(list) => match list.as_run() {
                Some(run) => self.add(format_args!("{}..{}", run.start(), run.end())),
                None => self.add_all("list", list.iter()),
            },
            Value::Endless(set) => match &set.recipe {
                Recipe::From(first) => self.add(format_args!("{first}..")),
                Recipe::Sequence(sequence) => self.add(format_args!("{sequence:?}")),
                Recipe::Powers(base) => self.add(format_args!("powers({base})")),
                Recipe::Combined(operator, left, right) => {
                    self.add_all(&format!("{operator:?}"), [left, right].into_iter().cloned())
                }
                Recipe::Mapped { source, comprehension, frame } => {
                    let body = &comprehension.body.span;
                    let written = format!("{:?} of {:?}", body.bytes(), body.source().text);
                    let source = Value::Endless(source.clone());
                    self.add_all(&written, frame.iter().flatten().cloned().chain([source]))
                }
            },
            plain => self.add(plain),
        }
    }

    fn add_all(&mut self, label: &str, values: impl Iterator<Item = Value>) -> Result<()> {
        self.add(format_args!("{label}("))?;
        for value in values {
            self.add_value(&value)?;
            self.add(",")?;
        }
        self.add(")")
    }
}
