//! How two positions differ, whatever the order of their components.

use std::collections::BTreeMap;

use crate::language::position::{Component, Position};
use crate::language::state::State;

/// What tells components apart, however many copies they have and however they are spelt.
pub fn key(component: &Component) -> (&str, &State) {
    (component.game(), component.state())
}

pub struct Change {
    pub gone: Vec<Component>,
    pub come: Position,
}

impl Change {
    pub fn between(before: &Position, after: &Position) -> Self {
        let mut gains = BTreeMap::new();
        for (position, sign) in [(before, -1), (after, 1)] {
            for component in position.components() {
                gains.entry(key(component)).or_insert((component, 0)).1 +=
                    sign * i128::from(component.copies());
            }
        }
        let surplus = |sign: i128| {
            gains.values().filter_map(move |&(component, gain)| {
                component.with_copies(u64::try_from(sign * gain).ok()?)
            })
        };
        Self { gone: surplus(-1).collect(), come: surplus(1).collect() }
    }

    pub fn is_none(&self) -> bool {
        self.gone.is_empty() && self.come.components().is_empty()
    }
}
