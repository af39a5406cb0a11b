//! The machine's instructions. The register that an instruction writes comes first.

use crate::base::operator::{Arith, Relation};
use crate::language::eval::{self, Value};
use crate::language::program::{Builtin, GameId};

/// A register that holds an integer, or a truth as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Int(pub u16);

/// A register that holds a list of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct List(pub u16);

/// A place in the code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label(pub u16);

#[derive(Debug)]
#[repr(u8)]
pub(super) enum Op {
    Copy(Int, Int),
    Add(Int, Int, Int),
    Subtract(Int, Int, Int),
    Arith(Int, Arith, Int, Int),
    Min(Int, Int, Int),
    Max(Int, Int, Int),
    /// Built-in functions.
    Unary(Int, Int, fn(i64) -> Option<i64>),
    Binary(Int, Int, Int, fn(i64, i64) -> Option<i64>),
    Len(Int, List),
    Index(Int, List, Int),
    /// From a first value, over a list.
    Fold(Int, Int, List, fn(i64, i64) -> Option<i64>),
    /// Negative, zero or positive, as the first list is less, equal or greater.
    Order(Int, List, List),
    Contains(Int, List, Int),
    /// Membership in a constant set, which may be endless.
    Member(Int, Box<Value>, Int),

    GiveUp,
    Jump(Label),
    JumpIfEqual(Int, Int, Label),
    JumpIfUnequal(Int, Int, Label),
    JumpIfLess(Int, Int, Label),
    JumpIfAtMost(Int, Int, Label),
    /// If the counter is below the last value, raises it and jumps.
    Next {
        counter: Int,
        last: Int,
        body: Label,
    },

    Clear(List),
    Push(List, Int),
    Append(List, List),
    /// Both ends are included.
    AppendSlice(List, List, Int, Int),
    AppendRange(List, Int, Int),
    AppendRepeat {
        to: List,
        item: Int,
        count: Int,
    },
    /// A row of a constant list of lists.
    AppendRow(List, Box<eval::List>, Int),
    /// `divisors` or `prime_factors`.
    AppendFactors(List, Builtin, Int),
    Set {
        list: List,
        index: Int,
        item: Int,
    },
    Remove(List, Int),
    Sort {
        list: List,
        distinct: bool,
    },
    Reverse(List),
    /// Drops the members of the second list, which is ascending.
    Except(List, List),
    /// Keeps the amounts from 1 to the integer.
    KeepAmounts(List, Int),

    /// Starts an option.
    Begin,
    /// Add a coordinate to the component being written. If it is outside `bounds`, they jump to
    /// `stray`, or without one give up.
    WriteInt {
        value: Int,
        bounds: [Int; 2],
        stray: Option<Label>,
    },
    WriteList {
        list: List,
        is_bag: bool,
        stray: Option<Label>,
    },
    Close {
        game: GameId,
        copies: Int,
    },
    /// Ends an option.
    Offer,
}

impl Op {
    pub fn jump_if(relation: Relation, a: Int, b: Int, label: Label) -> Self {
        match relation {
            Relation::Equal => Self::JumpIfEqual(a, b, label),
            Relation::Unequal => Self::JumpIfUnequal(a, b, label),
            Relation::Less => Self::JumpIfLess(a, b, label),
            Relation::AtMost => Self::JumpIfAtMost(a, b, label),
            Relation::Greater => Self::JumpIfLess(b, a, label),
            Relation::AtLeast => Self::JumpIfAtMost(b, a, label),
        }
    }

    pub fn label_mut(&mut self) -> Option<&mut Label> {
        match self {
            Self::Jump(label)
            | Self::JumpIfEqual(.., label)
            | Self::JumpIfUnequal(.., label)
            | Self::JumpIfLess(.., label)
            | Self::JumpIfAtMost(.., label)
            | Self::Next { body: label, .. } => Some(label),
            Self::WriteInt { stray, .. } | Self::WriteList { stray, .. } => stray.as_mut(),
            _ => None,
        }
    }
}
