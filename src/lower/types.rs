//! The type of each value, as far as it can be told without running anything.

use std::sync::Arc;

use super::{Expr, Operation};
use crate::base::operator::Arith;
use crate::language::eval::Value;
use crate::language::program::{self, Builtin, Symbols};

/// If an expression has a value, that is of its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Bool,
    Text,
    /// A list or a set, endless or not.
    List(Arc<Type>),
    /// That of the items of an empty list.
    Never,
    Unknown,
}

impl From<program::Type> for Type {
    fn from(checked: program::Type) -> Self {
        match checked {
            program::Type::Int => Self::Int,
            program::Type::Bool => Self::Bool,
            program::Type::Text => Self::Text,
            program::Type::List => Self::Unknown.list(),
            program::Type::Board | program::Type::Graph | program::Type::Unknown => Self::Unknown,
        }
    }
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::List(list) if list.len() == 0 => Self::Never.list(),
            Value::List(list) if list.as_ints().is_none() && list.as_run().is_none() => {
                Self::common(list.iter().map(|item| Self::of(&item))).list()
            }
            Value::List(_) | Value::Endless(_) => Self::Int.list(),
            other => other.value_type().into(),
        }
    }

    pub fn list(self) -> Self {
        Self::List(Arc::new(self))
    }

    pub fn item(&self) -> Self {
        if let Self::List(item) = self { (**item).clone() } else { Self::Unknown }
    }

    /// Whether every value of this type is one of `wanted`, which is no list.
    pub fn is(&self, wanted: &Self) -> bool {
        self == wanted || *self == Self::Never
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// The narrowest type that holds all of these.
    pub fn common(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::Never, Self::or)
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Never, only) | (only, Self::Never) => only,
            (a, b) if a == b => a,
            (a @ Self::List(_), b @ Self::List(_)) => a.item().or(b.item()).list(),
            _ => Self::Unknown,
        }
    }
}

impl Operation {
    pub(super) fn result(self, operands: &[Expr], symbols: &Symbols) -> Type {
        let types = || operands.iter().map(|one| one.value_type.clone());
        let item = || operands[0].value_type.item();
        let common_item = || Type::common(types().map(|list| list.item()));
        match self {
            Self::Arith(Arith::Add) if types().all(|one| one == Type::Unknown) => Type::Unknown,
            Self::Arith(_) => Type::Int,
            Self::Compare(_) | Self::Member | Self::Not | Self::And | Self::Or => Type::Bool,
            Self::Choice => Type::common(types().skip(1)),
            Self::List => Type::common(types()).list(),
            // A board or a graph stays one.
            Self::Union | Self::Except if types().next() == Some(Type::Unknown) => Type::Unknown,
            Self::Join | Self::Union => common_item().list(),
            Self::Except | Self::Slice => item().list(),
            Self::Range | Self::From => Type::Int.list(),
            Self::Index => item(),
            Self::Text => Type::Text,
            Self::Call(function) => symbols.functions[function.index()].result.into(),
            Self::Builtin(function) => match (function, operands) {
                (Builtin::Min | Builtin::Max, [_]) => item(),
                (Builtin::Sorted | Builtin::Reversed | Builtin::Without, _) => item().list(),
                (Builtin::With, [.., new]) => item().or(new.value_type.clone()).list(),
                (Builtin::Repeat, [one, _]) => one.value_type.clone().list(),
                (Builtin::Enumerate, _) => item().or(Type::Int).list().list(),
                (Builtin::Zip, _) => common_item().list().list(),
                (Builtin::Subsets, _) => item().list().list(),
                _ => match function.form(operands.len()).result {
                    list if list.value_type() == program::Type::List => {
                        Type::from(list.element_type()).list()
                    }
                    other => other.value_type().into(),
                },
            },
        }
    }
}
