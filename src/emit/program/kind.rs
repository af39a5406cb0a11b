//! The types of an emitted program. Unlike the language's, they are fixed before it runs.

use crate::language::eval::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// That of an empty list's items, and of what an earlier pass has not settled. It fits any.
    #[default]
    Open,
    Int,
    Bool,
    Text,
    Board,
    Graph,
    List(Box<Kind>),
    /// A short list of mixed items.
    Tuple(Vec<Kind>),
}

impl Kind {
    /// `None` for an endless set.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Int(_) => Some(Self::Int),
            Value::Bool(_) => Some(Self::Bool),
            Value::Text(_) => Some(Self::Text),
            Value::Board(_) => Some(Self::Board),
            Value::Graph(_) => Some(Self::Graph),
            Value::List(list) if list.len() > 0 && list.as_run().is_some() => {
                Some(Self::Int.list())
            }
            Value::List(list) => {
                list.iter().map(|item| Self::of(&item)).collect::<Option<_>>().map(Self::row)
            }
            Value::Endless(_) => None,
        }
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// That of a list of just these items.
    pub fn row(items: Vec<Self>) -> Self {
        Self::common(&items).map_or(Self::Tuple(items), Self::list)
    }

    pub fn item(&self) -> Option<Self> {
        match self {
            Self::List(item) => Some((**item).clone()),
            Self::Open => Some(Self::Open),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Int | Self::Bool | Self::Open)
    }

    pub fn is_figure(&self) -> bool {
        matches!(self, Self::Board | Self::Graph)
    }

    pub fn has_figure(&self) -> bool {
        match self {
            Self::List(item) => item.has_figure(),
            Self::Tuple(items) => items.iter().any(Self::has_figure),
            other => other.is_figure(),
        }
    }

    pub fn common<'a>(all: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        all.into_iter().try_fold(Self::Open, |common, kind| common.or(kind))
    }

    /// The one type that holds both.
    pub fn or(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Open, only) | (only, Self::Open) => Some(only.clone()),
            (Self::List(a), Self::List(b)) => a.or(b).map(Self::list),
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).map(|(a, b)| a.or(b)).collect::<Option<_>>().map(Self::Tuple)
            }
            (a, b) => (a == b).then(|| a.clone()),
        }
    }

    /// In C++.
    pub fn spelt(&self) -> String {
        match self {
            Self::Int | Self::Open => "long long".to_owned(),
            Self::Board => "Board".to_owned(),
            Self::Graph => "Graph".to_owned(),
            Self::Bool => "bool".to_owned(),
            Self::Text => "std::string".to_owned(),
            Self::List(item) if matches!(**item, Self::Int | Self::Open) => "List".to_owned(),
            Self::List(item) => format!("std::vector<{}>", item.spelt()),
            Self::Tuple(items) => {
                let items: Vec<String> = items.iter().map(Self::spelt).collect();
                format!("std::tuple<{}>", items.join(", "))
            }
        }
    }

    /// The same for a name that only looks at a value.
    pub fn borrowed(&self) -> String {
        if self.is_scalar() { self.spelt() } else { format!("const {}&", self.spelt()) }
    }
}
