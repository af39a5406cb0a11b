//! The first pass over a file: every name, so that declarations may come in any order.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::scope::distinct;
use crate::base::error::{Error, Result};
use crate::language::program::{
    CoordinateType, FunctionId, FunctionSignature, GameId, GameSignature, GlobalId,
};
use crate::language::program::{GlobalSignature, Layout, Symbol, Symbols, Type, Usage};
use crate::language::syntax::ast::{self, CoordinateKind, Declaration, Vertex};

/// Gives ids in the order of the file, except that loose rules make the first game, called
/// `file_name`.
pub(super) fn declare(declarations: &[Declaration], file_name: &str) -> Result<Symbols> {
    let mut symbols = Symbols::default();
    if declarations.iter().any(|declaration| matches!(declaration, Declaration::Rule(_))) {
        symbols.games.push(GameSignature { name: file_name.into(), layout: one_heap() });
    }
    let mut places = foldhash::HashMap::default();
    for declaration in declarations {
        let Some((name, symbol)) = add(&mut symbols, declaration)? else { continue };
        match places.entry(&name.text) {
            Entry::Vacant(vacant) => drop(vacant.insert(&name.span)),
            Entry::Occupied(first) => {
                return Err(Error::invalid(format!("`{}` is declared twice", name.text))
                    .at(&name.span)
                    .note(format!("it was first declared on line {}", first.get().line())));
            }
        }
        symbols.names.insert(Arc::clone(&name.text), symbol);
    }
    Ok(symbols)
}

fn add<'a>(
    symbols: &mut Symbols,
    declaration: &'a Declaration,
) -> Result<Option<(&'a ast::Name, Symbol)>> {
    let (name, layout) = match declaration {
        Declaration::Game { name, coordinates: None, .. } => (name, one_heap()),
        Declaration::Game { name, coordinates: Some(written), .. } => (name, coordinates(written)?),
        Declaration::Graph { name, chains } => (name, Layout::NamedVertex(vertices(chains))),
        Declaration::GraphFrom { name, .. } => (name, Layout::NumberedVertex),
        Declaration::Param { name, .. } | Declaration::Constant { name, .. } => {
            let is_param = matches!(declaration, Declaration::Param { .. });
            let id = GlobalId::new(symbols.globals.len());
            symbols.globals.push(GlobalSignature {
                name: name.text.clone(),
                is_param,
                value_type: Type::Unknown,
                usage: Usage::Any,
            });
            return Ok(Some((name, Symbol::Global(id))));
        }
        Declaration::Function { name, arguments, .. } => {
            distinct(arguments)?;
            let arguments = arguments.iter().map(|argument| argument.text.clone()).collect();
            let id = FunctionId::new(symbols.functions.len());
            symbols.functions.push(FunctionSignature {
                name: name.text.clone(),
                arguments,
                result: Type::Unknown,
            });
            return Ok(Some((name, Symbol::Function(id))));
        }
        _ => return Ok(None),
    };
    let id = GameId::new(symbols.games.len());
    symbols.games.push(GameSignature { name: name.text.clone(), layout });
    Ok(Some((name, Symbol::Game(id))))
}

fn one_heap() -> Layout {
    Layout::Coordinates(vec![("n".into(), CoordinateType::Int)])
}

fn coordinates(written: &[ast::Coordinate]) -> Result<Layout> {
    distinct(written.iter().map(|coordinate| &coordinate.name))?;
    let typed = written.iter().map(|coordinate| {
        let kind = match &coordinate.kind {
            CoordinateKind::Natural | CoordinateKind::Within(_) => CoordinateType::Int,
            CoordinateKind::Named(kind) => CoordinateType::named(kind)?,
        };
        Ok((coordinate.name.text.clone(), kind))
    });
    typed.collect::<Result<_>>().map(Layout::Coordinates)
}

fn vertices(chains: &[ast::Chain]) -> Vec<Vertex> {
    let mut vertices: Vec<Vertex> =
        chains.iter().flat_map(|chain| chain.path.iter().chain(&chain.ends)).cloned().collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}
