//! Reading sets with some variables unknown.

use super::Amounts;
use super::affine::{Affine, Term};
use super::linear::{Element, Linear, Members, Reader, Rest};
use crate::base::error::Result;
use crate::base::operator::{Relation, SetOp};
use crate::language::eval::Value;
use crate::language::program::{Builtin, Expr, Item, Node};

/// What is still to be read, given a member of a set.
pub(super) type WithMember<'a, 'w> = &'a mut dyn FnMut(&mut Reader<'w>, Element) -> Linear;

/// A longer set is never read member by member.
const MOST_UNROLLED: usize = 1 << 17;

impl<'w> Reader<'w> {
    /// Goes on with each member of `set`. An endless set is an error unless it will be `cut` short.
    pub(super) fn members(&mut self, set: &Expr, cut: bool, rest: WithMember<'_, 'w>) -> Linear {
        match &set.node {
            Node::Builtin(
                function @ (Builtin::Amounts | Builtin::PartCounts | Builtin::Upto),
                arguments,
            ) => self.members_up_to(*function, &arguments[0], &arguments[1], rest),
            Node::Range(first, last) => match (self.term(first)?, self.term(last)?) {
                (Some(first), Some(last)) if !is_fixed(&first) || !is_fixed(&last) => {
                    self.range(&first, Some(&last), rest)
                }
                _ => self.known_members(set, cut, rest),
            },
            Node::From(first) if cut => {
                self.term(first)?.map_or(Ok(false), |first| self.range(&first, None, rest))
            }
            Node::SetOp(SetOp::Union, left, right) => {
                self.each_of([left, right], |reader, side| reader.members(side, cut, rest))
            }
            Node::SetOp(SetOp::Except, all, excluded) => {
                self.members(all, cut, &mut |reader, member| {
                    let Some(term) = member.term() else { return Ok(false) };
                    reader.test_membership(&term, excluded, false, &mut |reader| {
                        rest(reader, member.clone())
                    })
                })
            }
            Node::List(items) | Node::Set(items) => {
                self.each_of(items, |reader, item| match item {
                    Item::One(one) => {
                        reader.element(one)?.map_or(Ok(false), |member| rest(reader, member))
                    }
                    Item::Spread(range) => reader.members(range, false, rest),
                })
            }
            Node::ListOf(cases) | Node::SetOf(cases) => {
                self.clauses(&cases.clauses, &mut |reader| match reader.element(&cases.body)? {
                    Some(member) => reader.keeping_variables(|reader| rest(reader, member)),
                    None => Ok(false),
                })
            }
            Node::Builtin(Builtin::Divisors, heap)
                if self.affine(&heap[0])? == Some(Affine::variable(0))
                    && self.lowest_heap()? >= Some(0) =>
            {
                self.member_of(Members::Divisors, rest)
            }
            _ => self.known_members(set, cut, rest),
        }
    }

    fn range(&mut self, first: &Term, last: Option<&Term>, rest: WithMember<'_, 'w>) -> Linear {
        self.branch(|reader| {
            let Some(member) = reader.new_variable().map(Term::from) else { return Ok(false) };
            reader.within(&member, first, last, &mut |reader| {
                rest(reader, Element::Unknown(member.clone()))
            })
        })
    }

    fn within(
        &mut self,
        member: &Term,
        first: &Term,
        last: Option<&Term>,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        self.relate(member, Relation::AtLeast, first, &mut |reader| match last {
            Some(last) => reader.relate(member, Relation::AtMost, last, rest),
            None => rest(reader),
        })
    }

    fn member_of(&mut self, set: Members, rest: WithMember<'_, 'w>) -> Linear {
        self.branch(|reader| {
            let Some(member) = reader.new_variable() else { return Ok(false) };
            reader.case.memberships.push((member, set));
            rest(reader, Element::Unknown(member.into()))
        })
    }

    fn known_members(&mut self, set: &Expr, cut: bool, rest: WithMember<'_, 'w>) -> Linear {
        let Some(value) =
            self.known(set)?.filter(|value| cut || !matches!(value, Value::Endless(_)))
        else {
            return Ok(false);
        };
        if let Some(whole) = Amounts::of(&value, self.world)?
            && self.member_of(Members::Set(whole), rest)?
        {
            return Ok(true);
        }
        match value {
            Value::List(list) if list.len() <= MOST_UNROLLED => {
                self.each_of(list.iter(), |reader, member| rest(reader, Element::Known(member)))
            }
            _ => Ok(false),
        }
    }

    fn members_up_to(
        &mut self,
        function: Builtin,
        set: &Expr,
        most: &Expr,
        rest: WithMember<'_, 'w>,
    ) -> Linear {
        let Some(most) = self.term(most)? else { return Ok(false) };
        let is_positive = function != Builtin::Upto;
        let rest: WithMember = &mut |reader, member| {
            let Some(term) = member.term() else { return Ok(false) };
            let capped: Rest = &mut |reader| {
                reader.relate(&term, Relation::AtMost, &most, &mut |reader| {
                    rest(reader, member.clone())
                })
            };
            if is_positive {
                reader.relate(&term, Relation::AtLeast, &Affine::from(1).into(), capped)
            } else {
                capped(reader)
            }
        };
        match self.known(set)? {
            Some(Value::Int(count @ 0..)) if function == Builtin::PartCounts => {
                rest(self, Element::Known(Value::Int(count)))
            }
            _ => Ok((!is_positive || self.has_no_negative(set)?) && self.members(set, true, rest)?),
        }
    }

    /// Whether it is plain that no member is negative, which would be an error.
    fn has_no_negative(&mut self, set: &Expr) -> Result<bool> {
        Ok(match &set.node {
            Node::Range(first, _) | Node::From(first) => self.is_never_negative(first)?,
            Node::SetOp(SetOp::Except, all, _) => self.has_no_negative(all)?,
            Node::SetOp(SetOp::Union, left, right) => {
                self.has_no_negative(left)? && self.has_no_negative(right)?
            }
            Node::Builtin(Builtin::Divisors, _) => true,
            Node::List(items) | Node::Set(items) => {
                items.iter().try_fold(true, |all, item| -> Result<bool> {
                    Ok(all
                        && match item {
                            Item::One(one) => self.is_never_negative(one)?,
                            Item::Spread(range) => self.has_no_negative(range)?,
                        })
                })?
            }
            // `{k for k in SET if ...}` is part of SET.
            Node::ListOf(cases) | Node::SetOf(cases) => match (&cases.clauses[0], &cases.body.node)
            {
                (crate::language::program::Clause::For { variable, source }, Node::Local(slot)) => {
                    variable.slot == *slot && self.has_no_negative(source)?
                }
                _ => false,
            },
            _ => match self.known(set)? {
                Some(Value::List(list)) => list
                    .iter()
                    .take(if list.is_set() { 1 } else { list.len() })
                    .all(|item| matches!(item, Value::Int(0..))),
                Some(Value::Endless(set)) => {
                    set.least_in(i64::MIN, -1, self.world).is_ok_and(|least| least.is_none())
                }
                _ => false,
            },
        })
    }

    fn is_never_negative(&mut self, expr: &Expr) -> Result<bool> {
        fn holds(term: &Term, lowest: Option<i64>) -> bool {
            match term {
                Term::Min(all) => all.iter().all(|term| holds(term, lowest)),
                Term::Max(any) => any.iter().any(|term| holds(term, lowest)),
                Term::Quotient(dividend, _) => {
                    let least = lowest
                        .filter(|_| dividend.coefficients[0] > 0)
                        .map_or(*dividend, |lowest| dividend.substitute(0, lowest.into()));
                    least.as_constant() >= Some(0)
                }
            }
        }
        let lowest = self.lowest_heap()?;
        Ok(self.term(expr)?.is_some_and(|term| holds(&term, lowest)))
    }

    /// The least value of the first coordinate.
    fn lowest_heap(&mut self) -> Result<Option<i64>> {
        let bounds = self.world.program().rules(self.game).map(|rules| &rules.bounds[0].lowest);
        Ok(match bounds.map(|lowest| self.known(lowest)).transpose()? {
            Some(Some(Value::Int(lowest))) => Some(lowest),
            _ => None,
        })
    }

    /// Goes on in the cases where `member` is in `set`, or if not `wanted`, where it is not.
    pub(super) fn test_membership(
        &mut self,
        member: &Term,
        set: &Expr,
        wanted: bool,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        match (&set.node, wanted) {
            (Node::Range(first, last), _) => {
                let (Some(first), Some(last)) = (self.term(first)?, self.term(last)?) else {
                    return Ok(false);
                };
                let sides = [(Relation::Less, &first), (Relation::Greater, &last)];
                if wanted {
                    self.within(member, &first, Some(&last), rest)
                } else {
                    self.each_of(sides, |reader, (side, end)| {
                        reader.relate(member, side, end, rest)
                    })
                }
            }
            (Node::List(items) | Node::Set(items), false) => {
                self.outside_items(member, items, rest)
            }
            _ => {
                let (Some(member), Some(value)) = (member.as_affine(), self.known(set)?) else {
                    return Ok(false);
                };
                let set = match Amounts::of(&value, self.world)? {
                    Some(Amounts::Runs(runs)) if !wanted => Members::runs(runs.complement()),
                    Some(whole) if wanted => Members::Set(whole),
                    _ => return Ok(false),
                };
                self.branch(|reader| {
                    reader.case.memberships.push((member, set));
                    rest(reader)
                })
            }
        }
    }

    fn outside_items(&mut self, member: &Term, items: &[Item], rest: Rest<'_, 'w>) -> Linear {
        let Some((first, later)) = items.split_first() else { return rest(self) };
        let rest: Rest = &mut |reader| reader.outside_items(member, later, rest);
        match first {
            Item::One(one) => self
                .term(one)?
                .map_or(Ok(false), |one| self.relate(member, Relation::Unequal, &one, rest)),
            Item::Spread(range) => self.test_membership(member, range, false, rest),
        }
    }
}

fn is_fixed(term: &Term) -> bool {
    term.as_affine().is_some_and(|affine| affine.as_constant().is_some())
}
