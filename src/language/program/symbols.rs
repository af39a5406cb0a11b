//! What a file declares, as seen from outside: enough to check an expression against it.

use std::fmt;
use std::sync::Arc;

use crate::language::state::GameSignature;

macro_rules! id {
    ($name:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(GameId);
id!(GlobalId);
id!(FunctionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Game(GameId),
    Global(GlobalId),
    Function(FunctionId),
}

/// What the checker knows of a value. Whatever it cannot know is checked when it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Int,
    Bool,
    /// A list or a set, endless or not.
    List,
    Text,
    Board,
    Graph,
    Unknown,
}

impl Type {
    /// A board will do for a graph, and either for the list of its cells or vertices.
    pub fn fits(self, wanted: Type) -> bool {
        use Type::*;
        self == wanted
            || matches!((self, wanted), (Unknown, _) | (_, Unknown) | (Board | Graph, List | Graph))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Int => "an integer",
            Self::Bool => "true or false",
            Self::List => "a list or set",
            Self::Text => "text",
            Self::Board => "a board",
            Self::Graph => "a graph",
            Self::Unknown => "a value",
        })
    }
}

#[derive(Default)]
pub(crate) struct Symbols {
    /// A name taken from the file's name is not here, so that it clashes with nothing.
    pub names: foldhash::HashMap<Arc<str>, Symbol>,
    /// The main game is the first.
    pub games: Vec<GameSignature>,
    pub globals: Vec<GlobalSignature>,
    pub functions: Vec<FunctionSignature>,
}

impl Symbols {
    pub const MAIN: GameId = GameId(0);

    /// The game with this name, be it declared or taken from the file's name.
    pub fn game_named(&self, name: &str) -> Option<GameId> {
        match self.names.get(name) {
            Some(&Symbol::Game(game)) => Some(game),
            _ => self.games.first().filter(|main| &*main.name == name).map(|_| Self::MAIN),
        }
    }

    pub fn params(&self) -> impl Iterator<Item = (GlobalId, &str)> {
        let params = self.globals.iter().enumerate().filter(|(_, global)| global.is_param);
        params.map(|(index, param)| (GlobalId::new(index), &*param.name))
    }
}

pub(crate) struct GlobalSignature {
    pub name: Arc<str>,
    pub is_param: bool,
    pub value_type: Type,
    pub usage: Usage,
}

/// What the rules take a list for. Each is a kind of the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Usage {
    #[default]
    Any,
    Rows,
    /// Rows that start with the two ends of an edge.
    Edges,
    /// Edges with nothing but their ends.
    Pairs,
}

pub(crate) struct FunctionSignature {
    pub name: Arc<str>,
    pub arguments: Vec<Arc<str>>,
    pub result: Type,
}
