//! Answers `sg`, `wins` and the like for `expect` and `judge`.

use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::number::saturating_usize;
use crate::base::remedy::Remedy;
use crate::exact::answers::Answers;
use crate::language::eval::{List, ListBuilder, Oracle, Value, World};
use crate::language::position::Move;
use crate::language::program::{Query, Symbols};
use crate::language::sum::Sum;

impl Oracle for Box<dyn Answers> {
    fn answer(&mut self, world: &World, query: Query, position: &Sum) -> Result<Value> {
        let budget = world.budget();
        match query {
            Query::Wins => Ok(Value::Bool(self.outcome(world, position)? == Outcome::Win)),
            Query::Loses => Ok(Value::Bool(self.outcome(world, position)? == Outcome::Loss)),
            Query::Draws => Ok(Value::Bool(self.outcome(world, position)? == Outcome::Draw)),
            Query::Sg => match self.verdict(world, position)? {
                Verdict { value: Some(value), .. } => integer(u64::from(value)),
                Verdict { basis: Basis::Conjectured, .. } => Err(Error::limit(
                    "the formula that was found tells who wins, and not the value",
                )),
                _ if !world.program().loopy => {
                    Err(Error::limit("the outcome of this heap is proved, but not its value")
                        .help("ask `wins` or `loses` instead")
                        .remedy(Remedy::MoreTime))
                }
                _ => Err(Error::invalid("this position has no finite value")
                    .help("ask `wins`, `loses` or `draws` instead")),
            },
            Query::CountWinningMoves => integer(self.count_winning_moves(world, position)?),
            Query::WinningMoves => {
                let mut list = ListBuilder::new(budget);
                for winning in self.winning_moves(world, position, Symbols::MAIN, usize::MAX)? {
                    list.push(move_value(&winning, budget)?)?;
                }
                list.finish().map(Value::List)
            }
        }
    }
}

fn integer(value: impl TryInto<i64>) -> Result<Value> {
    value.try_into().map(Value::Int).map_err(|_| Error::overflow())
}

/// `[index, [states]]`
fn move_value(played: &Move, budget: &Budget) -> Result<Value> {
    let mut states = ListBuilder::new(budget);
    for component in played.to.components() {
        let state = component.state().to_value(budget)?;
        states.expect(saturating_usize(component.copies()))?;
        (0..component.copies()).try_for_each(|_| states.push(state.clone()))?;
    }
    List::collect([integer(played.index)?, states.finish()?.into()], budget).map(Value::List)
}
