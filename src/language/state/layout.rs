//! What a game's states consist of, and how one is split into its parts.

use std::sync::Arc;

use super::{CoordinateType, State, figure};
use crate::language::program::Type;
use crate::language::syntax::ast::Vertex;

pub(crate) struct GameSignature {
    pub name: Arc<str>,
    pub layout: Layout,
}

pub(crate) enum Layout {
    Coordinates(Vec<(Arc<str>, CoordinateType)>),
    /// One of these vertices, which are ascending. Its one word is its index.
    NamedVertex(Vec<Vertex>),
    /// Any integer.
    NumberedVertex,
}

impl GameSignature {
    /// Empty for a token on a graph.
    pub fn coordinates(&self) -> &[(Arc<str>, CoordinateType)] {
        match &self.layout {
            Layout::Coordinates(coordinates) => coordinates,
            Layout::NamedVertex(_) | Layout::NumberedVertex => &[],
        }
    }

    /// Whether a state is one integer coordinate.
    pub fn is_heap(&self) -> bool {
        matches!(self.coordinates(), [(_, only)] if only.is_integer())
    }

    /// Whether every coordinate is an integer, so that the words of a state are its coordinates.
    pub fn is_integers(&self) -> bool {
        self.coordinates().iter().all(|(_, kind)| kind.is_integer())
    }

    /// The type of its one coordinate, if that is a board or a graph.
    pub fn figure_type(&self) -> Option<Type> {
        let [(_, only)] = self.coordinates() else { return None };
        Some(only.value_type()).filter(|only| matches!(only, Type::Board | Type::Graph))
    }

    /// How it was declared: `wythoff(a, b)`.
    pub fn heading(&self) -> String {
        let names: Vec<&str> = self.coordinates().iter().map(|(name, _)| &**name).collect();
        let names = if names.is_empty() { "vertex".into() } else { names.join(", ") };
        format!("{}({names})", self.name)
    }

    /// The kind and the field of each coordinate of a state.
    #[inline]
    pub fn fields<'a>(
        &'a self,
        mut words: &'a [i64],
    ) -> impl Iterator<Item = (CoordinateType, &'a [i64])> {
        self.coordinates().iter().map(move |&(_, kind)| {
            let field;
            (field, words) = kind.split(words);
            (kind, field)
        })
    }

    /// For a state that is too long to show: "20000 free cells".
    pub fn size_in_words(&self, words: &[i64]) -> String {
        let figure = self
            .fields(words)
            .find(|(kind, _)| matches!(kind, CoordinateType::Board | CoordinateType::Graph));
        match figure.map(|(kind, field)| (kind, figure::vertex_count(field))) {
            Some((CoordinateType::Board, count)) => format!("{count} free cells"),
            Some((_, count)) => format!("{count} vertices"),
            None => format!("{} numbers", words.len()),
        }
    }

    /// A state in the form that users see.
    pub fn state(&self, words: &[i64]) -> State {
        let mut fields = self.fields(words).map(|(kind, field)| kind.state(field));
        match &self.layout {
            Layout::NumberedVertex => State::Int(words[0]),
            Layout::NamedVertex(vertices) => match &vertices[words[0] as usize] {
                Vertex::Number(number) => State::Int(*number),
                Vertex::Name(name) => State::Vertex(name.to_string()),
            },
            Layout::Coordinates(one) if one.len() == 1 => fields.next().expect("there is one"),
            Layout::Coordinates(_) => State::Tuple(fields.collect()),
        }
    }

    /// The inverse of [`Self::state`], or `None` for what is no state of this game.
    pub fn words_of(&self, state: &State) -> Option<Vec<i64>> {
        let index_of = |vertices: &[Vertex], vertex| {
            vertices.binary_search(&vertex).ok().map(|index| vec![index as i64])
        };
        let fields = match (&self.layout, state) {
            (Layout::NumberedVertex, State::Int(vertex)) => return Some(vec![*vertex]),
            (Layout::NamedVertex(vertices), State::Int(number)) => {
                return index_of(vertices, Vertex::Number(*number));
            }
            (Layout::NamedVertex(vertices), State::Vertex(name)) => {
                return index_of(vertices, Vertex::Name(name.as_str().into()));
            }
            (_, State::Tuple(fields)) => fields.as_slice(),
            (_, only) => std::slice::from_ref(only),
        };
        let mut words = Vec::new();
        for (field, (_, kind)) in fields.iter().zip(self.coordinates()) {
            kind.extend(&mut words, field)?;
        }
        (fields.len() == self.coordinates().len()).then_some(words)
    }
}
