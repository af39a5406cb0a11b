//! The checked form of a rule file: names resolved to ids and slots, generators lowered to
//! general moves, and whatever does not depend on the state hoisted into globals.
//! Every engine reads this form and nothing earlier.

mod expr;
mod judge;
mod symbols;
pub(crate) mod take;

use std::sync::Arc;

pub(crate) use expr::{
    Binder, Clause, Comprehension, Expr, Item, Node, Piece, Slot, StateExpr, Target,
};
pub(crate) use judge::{Judge, Place, Reading, Statement};
pub(crate) use symbols::{FunctionId, GameId, GlobalId, Symbol, Symbols, Type, Usage};
pub(crate) use symbols::{FunctionSignature, GlobalSignature};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::Lease;
use crate::base::text::{Source, Span};
pub(crate) use crate::language::builtin::{Builtin, Query, Sequence};
pub(crate) use crate::language::state::{CoordinateType, GameSignature, Layout};

pub(crate) struct Program {
    pub source: Arc<Source>,
    pub symbols: Symbols,
    /// By [`GameId`].
    pub games: Vec<Moves>,
    /// By [`GlobalId`]: the named ones of `symbols`, then the hoisted ones.
    pub globals: Vec<Expr>,
    /// By [`FunctionId`]. The arguments are the first slots.
    pub functions: Vec<Expr>,
    pub start: Option<Target>,
    pub misere: bool,
    pub loopy: bool,
    pub claims: Vec<Claim>,
    pub judge: Option<Judge>,
    /// The `generate` block. Its first variable is `size`.
    pub generator: Option<Judge>,
    /// For each symbol, those whose definitions mention it.
    pub mentioned_by: foldhash::HashMap<Symbol, Vec<Symbol>>,
    /// The constants and params that go into a set of amounts as they are, and where.
    pub amount_sources: Vec<(GlobalId, Span)>,
    pub warnings: Vec<Diagnostic>,
    /// Its share of the memory budget under which it was read.
    pub memory: Vec<Lease>,
}

/// Where a game's moves come from.
pub(crate) enum Moves {
    Rules(RuleSet),
    /// Edges between indices into the game's vertices.
    Edges(Vec<Edge>),
    /// An expression for a list of pairs of integers.
    EdgesFrom(Expr),
}

/// A game played by rules. Its coordinates are the first slots of every expression in it.
pub(crate) struct RuleSet {
    /// One per coordinate. For a list or a bag, they bound each element.
    pub bounds: Vec<Bounds>,
    pub rules: Vec<Rule>,
    /// The rules as the user wrote them. A generator may lower to several of `rules`.
    pub written: Vec<Span>,
}

/// Both ends are included, and may use earlier coordinates.
pub(crate) struct Bounds {
    pub lowest: Expr,
    pub highest: Option<Expr>,
}

/// `move to TARGET CLAUSES`.
#[derive(Clone)]
pub(crate) struct Rule {
    pub clauses: Vec<Clause>,
    pub target: Target,
    /// An index into [`RuleSet::written`].
    pub written: usize,
    pub line: usize,
    pub stray: Stray,
}

/// What becomes of a position with a component that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stray {
    /// It is not a move. Generators never offer such a heap.
    Skipped,
    /// It is not a move if the component stands alone, and otherwise an error.
    SkippedIfAlone,
    Refused,
}

impl Stray {
    /// What holds for a component that is one of several.
    pub fn among_others(self) -> Self {
        if self == Self::SkippedIfAlone { Self::Refused } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge {
    pub from: i64,
    pub to: i64,
    pub line: usize,
}

/// An `expect` line.
pub(crate) struct Claim {
    pub clauses: Vec<Clause>,
    pub condition: Expr,
    pub span: Span,
}

impl Program {
    pub fn signature(&self, game: GameId) -> &GameSignature {
        &self.symbols.games[game.index()]
    }

    /// The game's rules, unless it is a graph.
    pub fn rules(&self, game: GameId) -> Option<&RuleSet> {
        match &self.games[game.index()] {
            Moves::Rules(rules) => Some(rules),
            Moves::Edges(_) | Moves::EdgesFrom(_) => None,
        }
    }

    pub fn judge_block(&self) -> Result<&Judge> {
        self.judge.as_ref().ok_or_else(|| {
            Error::invalid(format!("{} has no `judge` block", self.source.name))
                .help(r#"add one, such as `judge { read n, heaps[n]; print "Yes" if wins(each heaps) else "No" }`"#)
        })
    }

    pub fn game_ids(&self) -> impl Iterator<Item = GameId> + use<> {
        (0..self.games.len()).map(GameId::new)
    }

    /// Everything whose meaning can change with `param`, itself included.
    pub fn affected_by(&self, param: GlobalId) -> Vec<Symbol> {
        self.affected_by_any([param])
    }

    pub fn affected_by_any(&self, params: impl IntoIterator<Item = GlobalId>) -> Vec<Symbol> {
        let mut affected: Vec<Symbol> = params.into_iter().map(Symbol::Global).collect();
        let mut seen: foldhash::HashSet<Symbol> = affected.iter().copied().collect();
        let mut next = 0;
        while let Some(symbol) = affected.get(next) {
            let users = self.mentioned_by.get(symbol).into_iter().flatten();
            affected.extend(users.filter(|&&user| seen.insert(user)));
            next += 1;
        }
        affected
    }
}
