//! The components of a position, and the moves of a game, as statements.

use super::folds::Fold;
use super::kind::Kind;
use super::phrase::{Phrase, mixed};
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::text::Span;
use crate::language::program::{CoordinateType, GameId, Layout, Moves, Symbol, Type};
use crate::language::state::ListOrder;
use crate::language::syntax::ast::Vertex;
use crate::lower::{Expr, Part, Step};

#[derive(Clone)]
pub(super) struct Component {
    pub game: GameId,
    pub fields: Vec<Phrase>,
    /// `None` for one.
    pub copies: Option<Phrase>,
}

pub(super) enum Position<'s> {
    Listed(Vec<Component>),
    /// The parts that some loops and tests reach.
    Reached(&'s [Step]),
}

impl Position<'_> {
    pub fn lone(&self) -> Option<&Component> {
        match self {
            Self::Listed(all) => all.first().filter(|only| all.len() == 1 && only.copies.is_none()),
            Self::Reached(_) => None,
        }
    }
}

pub(super) fn parts_in(steps: &[Step]) -> Vec<&Part> {
    let parts = steps.iter().flat_map(|step| match step {
        Step::Part(part) => vec![&**part],
        Step::Branch(all) => all.iter().flat_map(|steps| parts_in(steps)).collect(),
        Step::Offer(steps) => parts_in(steps),
        _ => Vec::new(),
    });
    parts.collect()
}

/// Whether the steps reach one part, once.
pub(super) fn is_lone(steps: &[Step]) -> bool {
    is_straight(steps) && matches!(parts_in(steps)[..], [only] if only.copies.as_int() == Some(1))
}

fn is_straight(steps: &[Step]) -> bool {
    steps.iter().all(|step| matches!(step, Step::Let(..) | Step::Require(_) | Step::Part(_)))
}

/// Whether some move leaves several components.
fn splits(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Offer(parts) => !is_lone(parts) && !parts_in(parts).is_empty(),
        Step::Branch(all) => all.iter().any(|steps| splits(steps)),
        _ => false,
    })
}

impl<'w> Translator<'w> {
    /// Where messages about a game point.
    pub(super) fn place_of(&self, game: GameId) -> &'w Span {
        let judge = &self.program.judge.as_ref().expect("a program has a judge block").keyword;
        match &self.program.games[game.index()] {
            Moves::Rules(rules) => rules.written.first().unwrap_or(judge),
            Moves::EdgesFrom(edges) => &edges.span,
            Moves::Edges(_) => judge,
        }
    }

    /// The name and the type of each coordinate, or of the vertex.
    pub(super) fn coordinates(&self, game: GameId) -> Result<Vec<(&'w str, Kind)>> {
        let unknown = || refusal("these vertices are both names and numbers", self.place_of(game));
        match &self.program.signature(game).layout {
            Layout::Coordinates(all) => {
                let kind = |kind: CoordinateType| match kind.value_type() {
                    Type::Board => Kind::Board,
                    Type::Graph => Kind::Graph,
                    Type::List => Kind::Int.list(),
                    _ => Kind::Int,
                };
                Ok(all.iter().map(|(name, it)| (&**name, kind(*it))).collect())
            }
            Layout::NumberedVertex => Ok(vec![("vertex", Kind::Int)]),
            Layout::NamedVertex(vertices) => {
                let kinds: Vec<Kind> =
                    vertices.iter().map(|vertex| self.vertex(vertex).kind).collect();
                Ok(vec![("vertex", Kind::common(&kinds).ok_or_else(unknown)?)])
            }
        }
    }

    fn vertex(&self, vertex: &Vertex) -> Phrase {
        match vertex {
            Vertex::Number(number) => Phrase::int(*number),
            Vertex::Name(name) => self.quoted(name),
        }
    }

    /// A variable for each coordinate, as the arguments of a function.
    pub(super) fn arguments(&mut self, game: GameId) -> Result<Vec<Phrase>> {
        let coordinates = self.coordinates(game)?.into_iter();
        Ok(coordinates
            .map(|(name, kind)| Phrase::variable(&self.names.local(name), kind))
            .collect())
    }

    /// As the judge block sees it: several coordinates make a list.
    pub(super) fn state(&self, fields: &[Phrase], place: &Span) -> Result<Phrase> {
        if let [only] = fields {
            Ok(self.wide(only.clone()))
        } else {
            self.list(fields.to_vec(), place)
        }
    }

    pub(super) fn state_kind(&self, game: GameId) -> Result<Kind> {
        let mut kinds: Vec<Kind> =
            self.coordinates(game)?.into_iter().map(|(_, kind)| kind).collect();
        Ok(if kinds.len() == 1 { kinds.remove(0) } else { Kind::row(kinds) })
    }

    /// Whether a move can leave several components, in this game or in one that play reaches.
    pub(super) fn splits(&mut self, game: GameId) -> bool {
        let (mut games, mut next) = (vec![game], 0);
        while let Some(&game) = games.get(next) {
            for rule in self.program.rules(game).iter().flat_map(|rules| &rules.rules) {
                let steps = self.lowerer.rule(game, rule).steps;
                if splits(&steps) {
                    return true;
                }
                for part in parts_in(&steps) {
                    games.extend(Some(part.game).filter(|other| !games.contains(other)));
                }
            }
            next += 1;
        }
        false
    }

    /// Runs `write` on the position that the steps reach, unless a part of it strays out of range.
    pub(super) fn position(
        &mut self,
        steps: &[Step],
        place: &Span,
        write: &mut dyn FnMut(&mut Self, &Position) -> Result<()>,
    ) -> Result<()> {
        parts_in(steps).iter().for_each(|part| self.touch(Symbol::Game(part.game)));
        if is_straight(steps) {
            let (mut components, mut tests) = (Vec::new(), Vec::new());
            return self.steps(&Vec::from_iter(steps), &mut |this, step| match step {
                Some(Step::Part(part)) => {
                    this.component(part, Some(&mut tests)).map(|one| components.push(one))
                }
                _ => {
                    let position = Position::Listed(std::mem::take(&mut components));
                    this.when(&this.junction(true, std::mem::take(&mut tests)), |this| {
                        write(this, &position)
                    })
                }
            });
        }
        let (start, mut may_stray) = (self.block.len(), false);
        let mut is_in_range = self.truth(true);
        if parts_in(steps).iter().any(|part| part.may_stray) {
            let tested = self.fold(Fold::All, "is_in_range", place, &mut |this| {
                this.steps(&Vec::from_iter(steps), &mut |this, step| {
                    let (Some(Step::Part(part)), mut tests) = (step, Vec::new()) else {
                        return Ok(());
                    };
                    this.component(part, Some(&mut tests))?;
                    may_stray |= !tests.is_empty();
                    this.add_item(this.junction(true, tests))
                })
            })?;
            if may_stray { is_in_range = tested } else { self.block.truncate(start) }
        }
        self.when(&is_in_range, |this| write(this, &Position::Reached(steps)))
    }

    pub(super) fn components(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&mut Self, &Component) -> Result<()>,
    ) -> Result<()> {
        match position {
            Position::Listed(all) => all.iter().try_for_each(|component| visit(self, component)),
            Position::Reached(steps) => {
                self.steps(&Vec::from_iter(*steps), &mut |this, step| match step {
                    Some(Step::Part(part)) => {
                        this.component(part, None).and_then(|component| visit(this, &component))
                    }
                    _ => Ok(()),
                })
            }
        }
    }

    /// The same with each copy by itself.
    pub(super) fn copies(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&mut Self, &Component) -> Result<()>,
    ) -> Result<()> {
        self.components(position, &mut |this, component| match &component.copies {
            Some(copies) => {
                this.count("copy", Phrase::int(0), Some(copies.clone()), true, &mut |this, _| {
                    visit(this, component)
                })
            }
            None => visit(this, component),
        })
    }

    /// The ascending list of the states of a position whose components are all of one game.
    pub(super) fn states(
        &mut self,
        position: &Position,
        game: GameId,
        place: &Span,
    ) -> Result<Phrase> {
        let states = self.fold(Fold::Collect, "states", place, &mut |this| {
            this.copies(position, &mut |this, component| match component.game == game {
                true => this.add_item(this.state(&component.fields, place)?),
                false => Err(refusal(
                    "components of several games would have to be listed together",
                    place,
                )),
            })
        })?;
        let states = self.fitted(states, &self.state_kind(game)?.list(), place)?;
        Ok(if position.lone().is_some() {
            states
        } else {
            Phrase::call("sorted", [&states], states.kind.clone())
        })
    }

    /// Adds to `tests` what must hold for a part that may stray to be in range.
    fn component(&mut self, part: &Part, mut tests: Option<&mut Vec<Phrase>>) -> Result<Component> {
        let (kinds, mut fields) = (self.program.signature(part.game).coordinates(), Vec::new());
        for (at, (field, (name, kind))) in
            part.fields.iter().zip(self.coordinates(part.game)?).enumerate()
        {
            let mut value = self.typed(&field.value, kind)?;
            let is_open = |end: &Expr, open| end.as_int() == Some(open);
            let has_lowest = !is_open(&field.lowest, i64::MIN)
                && field.lowest.as_int().is_none_or(|lowest| value.least < lowest);
            let is_low =
                value.as_int().zip(field.highest.as_int()).is_some_and(|(it, most)| it <= most);
            let has_highest = !is_open(&field.highest, i64::MAX) && !is_low;
            if let Some(tests) = tests.as_mut().filter(|_| {
                part.may_stray && !value.kind.is_figure() && (has_lowest || has_highest)
            }) {
                if value.text.len() > 16 {
                    value = self.named(&format!("next_{name}"), value);
                }
                for (end, relation) in [(&field.lowest, ">="), (&field.highest, "<=")]
                    .into_iter()
                    .zip([has_lowest, has_highest])
                    .filter_map(|(end, is_needed)| is_needed.then_some(end))
                {
                    let end = self.integer(end)?;
                    tests.push(match value.kind {
                        Kind::Int => value.compared(relation, &end),
                        _ if relation == ">=" => {
                            Phrase::call("has_none_below", [&value, &end], Kind::Bool)
                        }
                        _ => return Err(mixed(&field.value.span)),
                    });
                }
            }
            let ordering = match kinds.get(at).map(|(_, kind)| *kind) {
                Some(kind) if kind.as_list() == Some(ListOrder::Sorted) => Some("sorted"),
                Some(kind) if kind.has_items() && !value.kind.is_figure() => Some("as_set"),
                _ => None,
            };
            fields.push(
                ordering
                    .map(|name| Phrase::call(name, [&value], value.kind.clone()))
                    .unwrap_or(value),
            );
        }
        let copies =
            (part.copies.as_int() != Some(1)).then(|| self.integer(&part.copies)).transpose()?;
        Ok(Component { game: part.game, fields, copies: copies.map(|copies| copies.at_least(1)) })
    }

    /// Runs `write` on what each move from a state leaves. A move may come more than once.
    pub(super) fn moves(
        &mut self,
        game: GameId,
        state: &[Phrase],
        write: &mut dyn FnMut(&mut Self, &Position) -> Result<()>,
    ) -> Result<()> {
        let Some(rules) = self.program.rules(game) else {
            return self.edges_from(game, &state[0], write);
        };
        for rule in &rules.rules {
            let (place, rule) = (&rules.written[rule.written], self.lowerer.rule(game, rule));
            for (field, value) in rule.state.iter().zip(state) {
                let variable = field.value.as_variable().expect("a coordinate is a variable");
                self.bind(
                    variable,
                    value.clone().at_least(field.lowest.as_int().unwrap_or(i64::MIN)),
                );
            }
            self.steps(&Vec::from_iter(&rule.steps), &mut |this, step| match step {
                Some(Step::Offer(parts)) => this.position(parts, place, write),
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    fn edges_from(
        &mut self,
        game: GameId,
        vertex: &Phrase,
        write: &mut dyn FnMut(&mut Self, &Position) -> Result<()>,
    ) -> Result<()> {
        let (place, program) = (self.place_of(game), self.program);
        let kind = vertex.kind.clone().list().list();
        let edges = self.grouped(Symbol::Game(game), 0, "edges_from", place, |this| {
            match (&program.games[game.index()], &program.signature(game).layout) {
                (Moves::EdgesFrom(pairs), _) => {
                    let pairs = this.lowerer.expr(pairs);
                    this.typed(&pairs, kind)
                }
                (Moves::Edges(edges), Layout::NamedVertex(vertices)) => {
                    let end = |index: i64| {
                        this.wide(this.vertex(&vertices[crate::base::ranges::index(index)]))
                    };
                    let pairs = edges
                        .iter()
                        .map(|edge| this.list(vec![end(edge.from), end(edge.to)], place));
                    this.fitted(this.list(pairs.collect::<Result<_>>()?, place)?, &kind, place)
                }
                _ => unreachable!("a graph in braces names its vertices"),
            }
        })?;
        let edges = self.element(edges, vertex, place)?;
        self.each("edge", edges, place, &mut |this, edge| {
            let fields = vec![this.element(edge, &Phrase::int(1), place)?];
            write(this, &Position::Listed(vec![Component { game, fields, copies: None }]))
        })
    }
}
