//! Who wins, if play can be forced to end soon: a search that deepens in steps. It needs no end to
//! the positions, and cycles do it no harm.

use super::positions::{Node, Positions};
use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::limits::{MeteredVec, with_stack};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

const DEEPEST: u16 = 1 << 10;

pub(crate) struct ShortWins {
    misere: bool,
    positions: Positions,
    /// By position.
    findings: MeteredVec<Finding>,
}

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Won,
    Lost,
    /// No end has been found in fewer moves than this.
    Open(u16),
}

impl ShortWins {
    pub fn new(misere: bool) -> Self {
        Self { misere, positions: Positions::without_end(), findings: MeteredVec::default() }
    }

    pub fn positions(&self) -> &Positions {
        &self.positions
    }

    pub fn forget(&mut self, game: GameId) {
        if self.positions.has_game(game) {
            *self = Self::new(self.misere);
        }
    }

    /// `None` if it has gone as deep as it will.
    pub fn outcome(&mut self, world: &World, position: &Sum) -> Result<Option<Outcome>> {
        let root = self.positions.position(world, position)?;
        let depths = std::iter::successors(Some(1), |depth| Some(depth + 1 + depth / 4));
        for depth in depths.take_while(|&depth| depth <= DEEPEST) {
            match self.search(world, root, depth)? {
                Finding::Won => return Ok(Some(Outcome::Win)),
                Finding::Lost => return Ok(Some(Outcome::Loss)),
                Finding::Open(_) => {}
            }
        }
        Ok(None)
    }

    fn finding(&self, node: Node) -> Finding {
        self.findings.get(node as usize).copied().unwrap_or(Finding::Open(0))
    }

    fn search(&mut self, world: &World, node: Node, depth: u16) -> Result<Finding> {
        let (budget, before) = (world.budget(), self.finding(node));
        if !matches!(before, Finding::Open(tried) if tried < depth) {
            return Ok(before);
        }
        self.findings.resize(self.positions.len(), Finding::Open(0), budget)?;
        self.findings[node as usize] = Finding::Open(depth);
        let finding = with_stack(|| self.by_options(world, node, depth));
        // A search that was cut short has not tried this depth.
        self.findings[node as usize] = *finding.as_ref().unwrap_or(&before);
        finding
    }

    fn by_options(&mut self, world: &World, node: Node, depth: u16) -> Result<Finding> {
        let mut options = MeteredVec::default();
        match self.positions.options(world, node, &mut options) {
            // A fault on a line that need not be played decides nothing.
            Err(error) if error.is_invalid() => return Ok(Finding::Open(u16::MAX)),
            listed => listed?,
        }
        let is_lost = |&option: &Node| self.finding(option) == Finding::Lost;
        if options.iter().any(is_lost) || options.is_empty() && self.misere {
            return Ok(Finding::Won);
        }
        let mut finding = Finding::Lost;
        for &option in options.iter() {
            match self.search(world, option, depth - 1)? {
                Finding::Lost => return Ok(Finding::Won),
                Finding::Won => {}
                Finding::Open(_) => finding = Finding::Open(depth),
            }
        }
        Ok(finding)
    }
}
