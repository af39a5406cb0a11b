//! Sets, which may be endless: they are looped over and tested as they are written, and not built.

use super::code::Line;
use super::figures::refuse_figures;
use super::folds::Fold;
use super::kind::Kind;
use super::phrase::{Phrase, endless, mixed};
use super::steps::Body;
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::operator::{Arith, SetOp};
use crate::emit::expression::Level;
use crate::language::eval::{Recipe, Value};
use crate::language::program::{Builtin, Sequence};
use crate::lower::{Expr, Node, Operation, Step, Var};

/// A set by its outermost form, whether it is a constant or not.
pub(super) enum Set<'e> {
    Range(Expr, Option<Expr>),
    Sequence(Sequence),
    Powers(Expr),
    Union(Vec<Expr>),
    Except(Expr, Expr),
    /// `{EXPR for k in ENDLESS ...}`, with its later steps.
    Mapped(Var, &'e Expr, &'e [Step], &'e Expr),
    /// Its members from 1, or else from any number, to the second.
    Cut(&'e Expr, &'e Expr, bool),
    Given(&'e [Step], &'e Expr),
    Choice(&'e Expr, &'e [Expr]),
    Listed,
}

impl<'e> Set<'e> {
    pub fn of(expr: &'e Expr) -> Self {
        let constant = |value: &Value| Expr::constant(value.clone(), &expr.span);
        let int = |value: i64| constant(&Value::Int(value));
        match &expr.node {
            Node::Constant(Value::List(list), _) => {
                match list.as_run().filter(|_| list.len() > 0) {
                    Some(run) => Self::Range(int(*run.start()), Some(int(*run.end()))),
                    None => Self::Listed,
                }
            }
            Node::Constant(Value::Endless(set), _) => match &set.recipe {
                Recipe::From(first) => Self::Range(int(*first), None),
                Recipe::Sequence(sequence) => Self::Sequence(*sequence),
                Recipe::Powers(base) => Self::Powers(int(*base)),
                _ if has_comprehension(expr.as_constant()) => Self::Listed,
                Recipe::Combined(SetOp::Union, a, b) => Self::Union(vec![constant(a), constant(b)]),
                Recipe::Combined(SetOp::Except, a, b) => Self::Except(constant(a), constant(b)),
                Recipe::Mapped { .. } => Self::Listed,
            },
            Node::Given(steps, set) => Self::Given(steps, set),
            Node::Cases(steps, body) => match steps.split_first() {
                Some((Step::Each { lists, .. }, later)) if lists[0].1.is_endless() => {
                    Self::Mapped(lists[0].0, &lists[0].1, later, body)
                }
                _ => Self::Listed,
            },
            Node::Apply(operation, all) => match (operation, &all[..]) {
                (Operation::Range | Operation::From, _) => {
                    Self::Range(all[0].clone(), all.get(1).cloned())
                }
                (Operation::Builtin(Builtin::Powers), [base]) => Self::Powers(base.clone()),
                (Operation::Builtin(Builtin::Amounts | Builtin::PartCounts), [set, most]) => {
                    Self::Cut(set, most, true)
                }
                (Operation::Builtin(Builtin::Upto), [set, most]) => Self::Cut(set, most, false),
                (Operation::Union, _) => Self::Union(all.clone()),
                (Operation::Except, [a, b]) => Self::Except(a.clone(), b.clone()),
                (Operation::Choice, [test, arms @ ..]) => Self::Choice(test, arms),
                _ => Self::Listed,
            },
            _ => Self::Listed,
        }
    }
}

/// Such a set can be translated only from the text that made it.
pub(super) fn has_comprehension(value: Option<&Value>) -> bool {
    let Some(Value::Endless(set)) = value else { return false };
    match &set.recipe {
        Recipe::Combined(_, a, b) => has_comprehension(Some(a)) || has_comprehension(Some(b)),
        other => matches!(other, Recipe::Mapped { .. }),
    }
}

/// Whether [`Translator::members`] is one loop, which gives them ascending and once each.
pub(super) fn is_in_order(set: &Expr) -> bool {
    match Set::of(set) {
        Set::Range(..) | Set::Sequence(_) | Set::Powers(_) => true,
        Set::Union(sets) => matches!(&sets[..], [only] if is_in_order(only)),
        Set::Except(set, _) => is_in_order(&set),
        Set::Mapped(_, set, ..) | Set::Cut(set, ..) | Set::Given(_, set) => is_in_order(set),
        Set::Choice(..) => false,
        Set::Listed => matches!(set.as_constant(), Some(Value::List(list)) if list.is_set()),
    }
}

impl<'w> Translator<'w> {
    fn form_of<'e>(&mut self, set: &'e Expr) -> Result<Set<'e>> {
        Ok(if self.edits_a_figure(set)? { Set::Listed } else { Set::of(set) })
    }

    /// A loop over a list's items, in their order.
    pub(super) fn items(&mut self, wanted: &str, list: &Expr, body: Body<'_, 'w>) -> Result<()> {
        // Only rules take amounts, and a move may come twice.
        if is_in_order(list) || matches!(Set::of(list), Set::Cut(_, _, true)) {
            return self.members(wanted, list, None, body);
        }
        if list.is_endless() {
            return Err(refusal("this endless set is looped over with no bound", &list.span));
        }
        self.listed_items(wanted, list, body)
    }

    fn listed_items(&mut self, wanted: &str, list: &Expr, body: Body<'_, 'w>) -> Result<()> {
        let mut whole = self.expr(list)?;
        if whole.kind == Kind::Int && list.as_constant().is_none() {
            // One integer may stand for a set of counts.
            return body(self, whole);
        }
        if whole.text.starts_with("List{")
            && whole.text.chars().skip(5).all(|c| "0123456789, }".contains(c))
            && whole.text.len() > 6
        {
            whole.text.drain(..4);
        }
        self.each(wanted, whole, &list.span, body)
    }

    /// Loops over a set's members up to `most`, in any order and perhaps with repeats.
    fn members(
        &mut self,
        wanted: &str,
        set: &Expr,
        most: Option<&Phrase>,
        body: Body<'_, 'w>,
    ) -> Result<()> {
        let form = self.form_of(set)?;
        let bounded = |item: Phrase| Phrase {
            below: most
                .iter()
                .flat_map(|most| most.below.iter().chain([&most.text]))
                .cloned()
                .collect(),
            ..item
        };
        match form {
            Set::Range(first, last) => {
                let (first, last) =
                    (self.integer(&first)?, last.map(|last| self.integer(&last)).transpose()?);
                let last = last
                    .into_iter()
                    .chain(most.cloned())
                    .reduce(|a, b| self.pair(Builtin::Min, a, b));
                self.count(wanted, first, last, false, body)
            }
            Set::Sequence(sequence) => {
                let (first, next) = match sequence {
                    Sequence::Squares => (0, "next_square"),
                    Sequence::Cubes => (0, "next_cube"),
                    Sequence::Triangulars => (0, "next_triangular"),
                    Sequence::Fibonacci => (0, "next_fibonacci"),
                    Sequence::Evens => (0, "next_but_one"),
                    Sequence::Odds => (1, "next_but_one"),
                    Sequence::Primes => (2, "next_prime"),
                };
                self.walk(wanted, first, (next, None), most, &mut |this, item| {
                    body(this, bounded(item))
                })
            }
            Set::Powers(base) => {
                let base = self.integer(&base)?;
                self.walk(wanted, 1, ("next_power", Some(base)), most, &mut |this, item| {
                    body(this, bounded(item))
                })
            }
            Set::Union(sets) => {
                sets.iter().try_for_each(|set| self.members(wanted, set, most, body))
            }
            Set::Except(set, excepted) => {
                let excepted = self.prepared(excepted)?;
                self.members(wanted, &set, most, &mut |this, item| {
                    let is_excepted = this.membership(item.clone(), &excepted)?;
                    this.when(&this.not(&is_excepted), |this| body(this, item))
                })
            }
            Set::Mapped(variable, source, later, value) => {
                let (tests, names): (Vec<Step>, Vec<Step>) =
                    later.iter().cloned().partition(|step| matches!(step, Step::If(_)));
                if !names.iter().all(|step| matches!(step, Step::Let(..) | Step::Require(_))) {
                    return Err(refusal("an endless set has more than one loop", &set.span));
                }
                self.items(&self.name_of(variable), source, &mut |this, case| {
                    this.bind(variable, case);
                    this.given(&names, |this| {
                        let member = this.integer(value)?;
                        let member = this.named(wanted, member);
                        let stop = |most| {
                            Line::If(
                                member.compared(">", most).text,
                                vec![Line::Plain("break".into())],
                                Vec::new(),
                            )
                        };
                        this.block.extend(most.map(stop));
                        this.cases(&tests, &mut |this| body(this, bounded(member.clone())))
                    })
                })
            }
            Set::Cut(set, own, is_positive) => {
                let own = self.integer(own)?;
                let own = most
                    .into_iter()
                    .fold(own, |own, most| self.pair(Builtin::Min, own, most.clone()));
                let own = self.named("most", own);
                self.members(wanted, set, Some(&own), &mut |this, item| match is_positive
                    && item.least < 1
                {
                    true => this.when(&item.compared(">", &Phrase::int(0)), |this| {
                        body(this, item.clone().at_least(1))
                    }),
                    false => body(this, item),
                })
            }
            Set::Given(steps, set) => {
                self.given(steps, |this| this.members(wanted, set, most, body))
            }
            Set::Choice(test, arms) => {
                let test = self.test(test)?;
                let (then, ()) = self.nest(|this| this.members(wanted, &arms[0], most, body))?;
                let (otherwise, ()) =
                    self.nest(|this| this.members(wanted, &arms[1], most, body))?;
                self.block.push(Line::If(test.at(Level::Or), then, otherwise));
                Ok(())
            }
            Set::Listed => {
                let mut kept = |this: &mut Self, item: Phrase| match most {
                    Some(most) => this
                        .when(&item.compared("<=", most), |this| body(this, bounded(item.clone()))),
                    None => body(this, item),
                };
                let Node::Cases(steps, item) = &set.node else {
                    return self.listed_items(wanted, set, &mut kept);
                };
                self.cases(steps, &mut |this| {
                    let item = this.expr(item)?;
                    let item = this.named(wanted, item);
                    kept(this, item)
                })
            }
        }
    }

    /// From `first`, by a function that gives each member's successor, and may take a base.
    fn walk(
        &mut self,
        wanted: &str,
        first: i64,
        (next, base): (&str, Option<Phrase>),
        most: Option<&Phrase>,
        body: Body<'_, 'w>,
    ) -> Result<()> {
        let base = base.map(|base| format!(", {}", base.text)).unwrap_or_default();
        let (lines, name) = self.nest(|this| {
            let name = this.names.local(wanted);
            body(this, Phrase::variable(&name, Kind::Int).at_least(first)).map(|()| name)
        })?;
        let head = if self.is_cpp() {
            let test =
                most.map(|most| format!(" {name} <= {}", most.at(Level::Sum))).unwrap_or_default();
            format!("for (long long {name} = {first};{test}; {name} = {next}({name}{base}))")
        } else {
            format!(
                "for {name} in walk({first}, {}, {next}{base})",
                most.map_or("None", |most| &most.text)
            )
        };
        self.block.push(Line::Loop(head, lines));
        Ok(())
    }

    /// A set that is about to be tested many times. One that takes work is computed first.
    fn prepared(&mut self, set: Expr) -> Result<Expr> {
        let is_plain = set.is_atom()
            || set.is_endless()
            || matches!(set.node, Node::Global(_))
            || matches!(Set::of(&set), Set::Range(..));
        if is_plain || short_list(&set).is_some() {
            return Ok(set);
        }
        let (variable, value) =
            (self.lowerer.variable("excepted", set.value_type.clone()), self.expr(&set)?);
        let value = self.named("excepted", value);
        self.bind(variable, value);
        Ok(Expr { node: Node::Variable(variable), ..set })
    }

    /// A union, a difference or a cut, as an ascending list.
    pub(super) fn set(&mut self, set: &Expr) -> Result<Phrase> {
        if set.is_endless() {
            return Err(endless(&set.span));
        }
        if let (true, Some((operation, [whole, items]))) =
            (self.edits_a_figure(set)?, set.applied())
        {
            let (whole, items) = (self.expr(whole)?, self.expr(items)?);
            return self.edited(whole, operation, items, &set.span);
        }
        let all = match Set::of(set) {
            Set::Union(sets) => self.all(&sets).and_then(|lists| self.joined(lists, &set.span))?,
            _ => self.fold(Fold::Collect, "members", &set.span, &mut |this| {
                this.members("member", set, None, &mut Self::add_item)
            })?,
        };
        refuse_figures(&all.kind, "sort", &set.span)?;
        Ok(if is_in_order(set) {
            all
        } else {
            Phrase::call("as_set", [&all], all.kind.clone()).at_least(all.least)
        })
    }

    pub(super) fn membership(&mut self, item: Phrase, set: &Expr) -> Result<Phrase> {
        let is_once = matches!(Set::of(set), Set::Listed) && short_list(set).is_none();
        let (item, place) = (if is_once { item } else { self.named("item", item) }, &set.span);
        if let Some(members) = short_list(set) {
            let mut tests = Vec::new();
            for member in self.all(&members)? {
                let wide =
                    if item.kind == Kind::Text { self.wide(item.clone()) } else { item.clone() };
                let (both, _) = self.alike(vec![wide, member], place)?;
                tests.push(both[0].compared("==", &both[1]));
            }
            return Ok(self.junction(false, tests));
        }
        let test = |name: &str| Ok(Phrase::call(name, [&item], Kind::Bool));
        match self.form_of(set)? {
            Set::Given(steps, set) => self.given(steps, |this| this.membership(item.clone(), set)),
            Set::Union(sets) => {
                let tests = sets
                    .iter()
                    .map(|set| self.membership(item.clone(), set))
                    .collect::<Result<_>>()?;
                Ok(self.junction(false, tests))
            }
            Set::Except(set, excepted) => {
                let (is_in, is_out) =
                    (self.membership(item.clone(), &set)?, self.membership(item, &excepted)?);
                Ok(self.junction(true, vec![is_in, self.not(&is_out)]))
            }
            Set::Choice(test, arms) => {
                let test = self.test(test)?;
                self.choice(&test, place, &mut |this, arm| {
                    this.membership(item.clone(), &arms[arm])
                })
            }
            Set::Listed => self.listed_membership(item, set),
            _ if item.kind.or(&Kind::Int).is_none() => Err(mixed(place)),
            Set::Range(first, last) => {
                let mut tests = vec![self.integer(&first)?.compared("<=", &item)];
                tests.extend(
                    last.map(|last| self.integer(&last))
                        .transpose()?
                        .map(|last| item.compared("<=", &last)),
                );
                Ok(self.junction(true, tests))
            }
            Set::Sequence(Sequence::Primes) => test("is_prime"),
            Set::Sequence(Sequence::Squares) => test("is_square"),
            Set::Sequence(Sequence::Triangulars) => test("is_triangular"),
            Set::Sequence(parity @ (Sequence::Evens | Sequence::Odds)) => {
                let rest =
                    self.arithmetic(item.clone().at_least(0), Arith::Remainder, Phrase::int(2));
                let has_parity =
                    rest.compared("==", &Phrase::int((parity == Sequence::Odds).into()));
                let is_natural = (item.least < 0).then(|| item.compared(">=", &Phrase::int(0)));
                Ok(self.junction(true, is_natural.into_iter().chain([has_parity]).collect()))
            }
            _ => self.fold(Fold::Any, "", place, &mut |this| {
                this.members("member", set, Some(&item), &mut |this, member| {
                    this.add_item(member.compared("==", &item))
                })
            }),
        }
    }

    fn listed_membership(&mut self, item: Phrase, set: &Expr) -> Result<Phrase> {
        let list = self.expr(set)?;
        if list.kind.is_figure() {
            return self.has(&list, item, &set.span);
        }
        let kind = list.kind.item().ok_or_else(|| mixed(&set.span))?;
        let kind = kind.or(&item.kind).ok_or_else(|| mixed(&set.span))?;
        let (list, item) = (
            self.fitted(list, &kind.clone().list(), &set.span)?,
            self.fitted(item, &kind, &set.span)?,
        );
        let index = if kind == Kind::Int { self.index_of_members(set)? } else { None };
        Ok(match (index, self.is_cpp()) {
            (Some(index), true) => Phrase::call("is_among", [&item, &index], Kind::Bool),
            (None, true) => Phrase::call("contains", [&list, &item], Kind::Bool),
            (index, false) => item.compared("in", &index.unwrap_or(list)),
        })
    }
}

/// The items of a list that is written out, if they are few enough to test one by one.
fn short_list(set: &Expr) -> Option<Vec<Expr>> {
    const MOST_COMPARED: usize = 3;
    match &set.node {
        Node::Constant(Value::List(list), _) if list.len() <= MOST_COMPARED => {
            Some(list.iter().map(|item| Expr::constant(item, &set.span)).collect())
        }
        Node::Apply(Operation::List, items) if items.len() <= MOST_COMPARED => Some(items.clone()),
        Node::Apply(Operation::Union, sets) if sets.len() == 1 => short_list(&sets[0]),
        _ => None,
    }
}
