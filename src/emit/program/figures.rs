//! Boards and graphs. In a program each is a row whose first entry is its cells or its vertices.

use super::folds::Fold;
use super::kind::Kind;
use super::phrase::{Phrase, mixed};
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::language::program::Builtin;
use crate::language::state::figure::Figure;
use crate::lower::{Expr, Operation};

fn pairs() -> Kind {
    Kind::Int.list().list()
}

impl Translator<'_> {
    /// A board or a graph as the list of its cells or vertices. Anything else stays as it is.
    pub(super) fn as_list(&self, whole: Phrase) -> Phrase {
        let kind = match whole.kind {
            Kind::Board => pairs(),
            Kind::Graph => Kind::Int.list(),
            _ => return whole,
        };
        let text = match (self.is_cpp(), whole.is_place) {
            (false, _) => format!("{}[0]", whole.at(Level::Atom)),
            (true, true) => format!("std::get<0>({})", whole.text),
            (true, false) => format!("{}(std::get<0>({}))", kind.spelt(), whole.text),
        };
        Phrase { is_place: whole.is_place, ..Phrase::new(text, Level::Atom, kind).at_least(0) }
    }

    pub(super) fn figure_literal(
        &self,
        figure: &Figure,
        kind: &Kind,
        place: &Span,
    ) -> Result<Phrase> {
        let ints = |all: &[i64]| self.list(all.iter().copied().map(Phrase::int).collect(), place);
        let rows = |all: &[[i64; 2]]| {
            let rows =
                self.list(all.iter().map(|pair| ints(pair)).collect::<Result<_>>()?, place)?;
            self.fitted(rows, &pairs(), place)
        };
        let Some(grid) = figure.grid().filter(|_| *kind == Kind::Board) else {
            let parts = [
                self.truth(figure.is_directed()),
                rows(&figure.edges(self.world.budget())?)?,
                ints(figure.vertices())?,
            ];
            return Ok(Phrase::call("graph_with", &parts, Kind::Graph));
        };
        if grid.is_torus {
            return Err(refusal("an emitted program has no torus", place));
        }
        let taken: Vec<_> = (0..grid.area())
            .filter(|&cell| !figure.has_vertex(cell))
            .map(|cell| grid.cell(cell))
            .collect();
        let full =
            Phrase::call("full_board", &[grid.height, grid.width].map(Phrase::int), Kind::Board);
        Ok(if taken.is_empty() {
            full
        } else {
            Phrase::call("without_cells", &[full, rows(&taken)?], Kind::Board)
        })
    }

    pub(super) fn on_figures(
        &mut self,
        function: Builtin,
        operands: &[Expr],
        place: &Span,
    ) -> Result<Phrase> {
        use Builtin::*;
        let first = self.expr(&operands[0])?;
        let (on_board, mut all) = (first.kind == Kind::Board, vec![first]);
        let (name, kind, wanted) = match function {
            CanTake => return self.can_take(all.remove(0), &operands[1]),
            AfterTaking => {
                return self
                    .all(&operands[1..])?
                    .into_iter()
                    .try_fold(all.remove(0), |left, items| {
                        self.edited(left, Operation::Except, items, place)
                    });
            }
            Rectangle => ("full_board", Kind::Board, vec![Kind::Int, Kind::Int]),
            Picture => ("board_of", Kind::Board, vec![pairs()]),
            Complement => ("other_cells", Kind::Board, vec![Kind::Board]),
            Placings => ("placings_of", pairs().list(), vec![Kind::Board, pairs()]),
            Undirected | Directed => ("graph_with", Kind::Graph, vec![pairs(), Kind::Int.list()]),
            Edges if on_board => ("pairs_of_cells", pairs().list(), vec![Kind::Board]),
            Near if on_board => ("cells_beside", pairs(), vec![Kind::Board, Kind::Int.list()]),
            Reach if on_board => ("cells_reached", pairs(), vec![Kind::Board, Kind::Int.list()]),
            Components if on_board => ("regions_of", Kind::Board.list(), vec![Kind::Board]),
            Edges => ("edges_of", pairs(), vec![Kind::Graph]),
            Near => ("neighbours_of", Kind::Int.list(), vec![Kind::Graph, Kind::Int]),
            Reach => ("reached_from", Kind::Int.list(), vec![Kind::Graph, Kind::Int]),
            Components => ("components_of", Kind::Graph.list(), vec![Kind::Graph]),
            _ => return Err(refusal("an emitted program has no such function", place)),
        };
        all.extend(self.all(&operands[1..])?);
        let mut arguments = Vec::from_iter(
            matches!(function, Undirected | Directed).then(|| self.truth(function == Directed)),
        );
        for (argument, kind) in all.into_iter().zip(&wanted) {
            let is_drawn = argument.kind == Kind::Text || argument.kind == Kind::Text.list();
            let argument =
                if is_drawn { Phrase::call("rows_drawn", [&argument], pairs()) } else { argument };
            arguments.push(self.fitted(argument, kind, place)?);
        }
        Ok(Phrase::call(name, &arguments, kind).at_least(0))
    }

    /// Whether a union or a difference is one of a board or a graph, and not of sets.
    pub(super) fn edits_a_figure(&mut self, set: &Expr) -> Result<bool> {
        match set.applied() {
            Some((Operation::Union | Operation::Except, [first, _]))
                if !first.value_type.is_list() =>
            {
                Ok(self.edits_a_figure(first)?
                    || self.nest(|this| this.expr(first))?.1.kind.is_figure())
            }
            _ => Ok(false),
        }
    }

    /// `whole union items` for a board or a graph, or `whole except items` for those and for a set.
    pub(super) fn edited(
        &self,
        whole: Phrase,
        operation: Operation,
        items: Phrase,
        place: &Span,
    ) -> Result<Phrase> {
        let adds = operation == Operation::Union;
        let (name, kind) = match (&whole.kind, &items.kind) {
            (Kind::Graph, Kind::Graph | Kind::Board) if adds => ("with_graph", Kind::Graph),
            (Kind::Graph, Kind::Board) => return Err(mixed(place)),
            (Kind::Graph, edges) if *edges == pairs() => {
                (if adds { "with_edges" } else { "without_edges" }, pairs())
            }
            (Kind::Graph, _) => {
                (if adds { "with_vertices" } else { "without_vertices" }, Kind::Int.list())
            }
            (Kind::Board, _) => (if adds { "with_cells" } else { "without_cells" }, pairs()),
            _ => ("without_members", Kind::Int.list()),
        };
        let items = self.fitted(items, &kind, place)?;
        Ok(Phrase::call(name, [&whole, &items], whole.kind.clone()).at_least(whole.least))
    }

    /// Whether a set, a board or a graph has an item.
    pub(super) fn has(&self, whole: &Phrase, item: Phrase, place: &Span) -> Result<Phrase> {
        if whole.kind == Kind::Graph && item.kind == Kind::Int.list() {
            return Ok(Phrase::call("has_edge", [whole, &item], Kind::Bool));
        }
        let ascending = self.as_list(whole.clone());
        let item = self.fitted(item, &ascending.kind.item().ok_or_else(|| mixed(place))?, place)?;
        Ok(Phrase::call("is_among", [&item, &ascending], Kind::Bool))
    }

    fn can_take(&mut self, whole: Phrase, items: &Expr) -> Result<Phrase> {
        let (place, (list, _)) = (&items.span, self.uniform(items)?);
        let (whole, list) = (self.named("whole", whole), self.named("taken", list));
        let are_present = self.fold(Fold::All, "are_present", place, &mut |this| {
            this.each("item", list.clone(), place, &mut |this, item| {
                this.add_item(this.has(&whole, item, place)?)
            })
        })?;
        Ok(self.junction(true, vec![self.len(&list).compared(">", &Phrase::int(0)), are_present]))
    }
}

/// A program orders them otherwise than the language does, and has no text for them.
pub(super) fn refuse_figures(kind: &Kind, deed: &str, place: &Span) -> Result<()> {
    if kind.has_figure() {
        Err(refusal(&format!("an emitted program cannot {deed} boards and graphs"), place))
    } else {
        Ok(())
    }
}
