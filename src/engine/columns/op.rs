//! The machine's instructions. A truth is all ones or zero, and `active` holds the rows that count:
//! in the others an instruction may leave anything, and nothing goes wrong.

use std::cell::RefCell;
use std::sync::Arc;

use super::kernels::Kernel;
use super::key::{FIRST_ITEM, Packing, Place};
use crate::language::program::GameId;
use crate::lower::{Expr, Var};

/// How many cases are worked on together.
pub(crate) const ROWS: usize = 256;
/// The lanes of a short list, of which the first few are left for its key's heading.
pub(super) const LANES: usize = 32;
pub(super) const LONGEST_LIST: usize = LANES - FIRST_ITEM;
/// An item is put in a short list only if its size is below this, so that a few can be added up.
pub(super) const ITEM_BOUND: i64 = 1 << 12;

/// A register with an integer for each row.
pub(super) type Column = usize;
/// A register with a short list for each row. Its length is kept in a [`Column`].
pub(super) type Lists = usize;

/// These are set from the start: each row's number, and the truth of being the first.
pub(super) const ROW_NUMBERS: Column = 0;
pub(super) const FIRST_ROW: Column = 1;
/// Then come the coordinates, with a list's length in its place.
pub(super) const FIRST_COORDINATE: Column = 2;
/// These have one row: the state's list, then 0, 1, 2 and so on, and truths that all hold.
pub(super) const STATE_LIST: Lists = 0;
pub(super) const INDICES: Lists = 1;
pub(super) const TRUTHS: Lists = 2;

/// Lists that may belong to an outer loop, with the row of them that each row here stands for.
#[derive(Clone, Copy)]
pub(super) struct ListsAt {
    pub lists: Lists,
    pub rows: Column,
}

/// A plain tag is quicker to dispatch on than one hidden in a field.
#[repr(u8)]
pub(super) enum Op {
    Kernel {
        kernel: Kernel,
        to: Column,
        a: Column,
        b: Column,
        active: Column,
    },
    /// One row at a time.
    Apply {
        function: Function,
        to: Column,
        a: Column,
        b: Column,
        active: Column,
    },
    Select {
        to: Column,
        test: Column,
        then: Column,
        otherwise: Column,
    },
    /// Copies the first row to all.
    Spread {
        to: Column,
        from: Column,
    },
    /// Copies the rows of an outer loop to those that came from them.
    Carry {
        to: Column,
        from: Column,
        rows: Column,
    },
    /// Gives 0 outside the table.
    LookUp {
        to: Column,
        table: Arc<[i64]>,
        index: Column,
    },
    /// These two give up, unless the test holds or the index is from 0 to below the end.
    Require {
        test: Column,
        active: Column,
    },
    RequireIndex {
        index: Column,
        end: Column,
        active: Column,
    },
    /// Combines each row into the row of an outer loop that it came from.
    Fold {
        into: Column,
        rows: Column,
        from: Column,
        active: Column,
        function: Binary,
    },
    Limit {
        to: Column,
        limit: Limit,
    },
    Nest(Box<Nest>),
    List(ListOp),
    /// Starts a sum for each row, and numbers them.
    OpenSums {
        to: Column,
    },
    Part(Box<Part>),
    CloseSums,
}

pub(super) type Binary = fn(i64, i64) -> Option<i64>;

pub(super) enum Function {
    Unary(fn(i64) -> Option<i64>),
    Binary(Binary),
    Remembered(Box<Remembered>),
}

/// An expression in up to two integers that is left to the interpreter, once for each.
pub(super) struct Remembered {
    pub expr: Expr,
    pub variables: [Var; 2],
    pub results: RefCell<foldhash::HashMap<[i64; 2], i64>>,
}

/// Runs its body on new rows, made from the active ones.
pub(super) struct Nest {
    pub active: Column,
    /// Without it, each row gives one.
    pub count: Option<Count>,
    /// The first of three columns that are set for the new rows: the counter, the row that each came
    /// from, and the truth of being in use. The others that the loop reads are earlier.
    pub counter: Column,
    pub body: Vec<Op>,
}

/// A turn for each number from `first` to `end - short_by`.
pub(super) struct Count {
    pub first: Column,
    pub end: Column,
    pub short_by: i64,
    /// A row with more turns than this makes the machine give up.
    pub most: u64,
    pub sieve: Option<Sieve>,
}

/// An end of a loop: `constant + sign * other`, unless the end that it has is tighter. The machine
/// gives up where a number is so large that the test which this stands for might overflow.
pub(super) struct Limit {
    pub ends: [Column; 2],
    pub is_lower: bool,
    pub constant: i64,
    pub sign: i64,
    pub other: Column,
    pub active: Column,
}

/// Skips the turns that fail a test, all at once. The machine gives up on a loop that goes beyond
/// `lowest` or `highest`, which lie within a word.
pub(super) struct Sieve {
    pub tests: Vec<BitTest>,
    pub lowest: i64,
    pub highest: i64,
}

/// Of the bit that is `offset` above the one that the counter numbers.
pub(super) struct BitTest {
    pub mask: Column,
    pub offset: i64,
    pub is_set: bool,
}

#[repr(u8)]
pub(super) enum ListOp {
    Contains {
        to: Column,
        list: ListsAt,
        len: Column,
        item: Column,
    },
    /// Keeps the items where `test` is true, and counts them in `lens`.
    Filter {
        to: Lists,
        lens: Column,
        list: ListsAt,
        len: Column,
        test: ListsAt,
        active: Column,
    },
    Item {
        to: Column,
        list: ListsAt,
        index: Column,
    },
    Set {
        to: Lists,
        list: ListsAt,
        index: Column,
        item: Column,
        active: Column,
    },
    /// The first `count` items of `head`, and then those of `tail` from the index `from` on.
    Splice {
        to: Lists,
        head: ListsAt,
        count: Column,
        tail: ListsAt,
        from: Column,
    },
    /// Appends to lists of an outer loop, and adds to their lengths.
    Push {
        into: ListsAt,
        lens: Column,
        item: Column,
        active: Column,
    },
    Sort {
        to: Lists,
        list: ListsAt,
        len: Column,
        active: Column,
    },
    /// Negative, zero or positive, as the first list is less, equal or greater.
    Order {
        to: Column,
        lists: [(ListsAt, Column); 2],
        active: Column,
    },
    /// The same item in every lane. In this and the next, the first row of `longest` tells how many
    /// items matter.
    Fill {
        to: Lists,
        item: Column,
        longest: Column,
        active: Column,
    },
    Each {
        operator: ItemOperator,
        to: Lists,
        a: ListsAt,
        b: Operand,
        longest: Column,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Lists(ListsAt),
    /// The same in every lane. Where `only` is false, the other operand is left as it is.
    Item {
        item: Column,
        active: Column,
        only: ListsAt,
    },
}

#[derive(Clone, Copy)]
pub(super) enum ItemOperator {
    Add,
    Subtract,
    Min,
    Max,
    And,
    Or,
    Xor,
    Equal,
    Unequal,
    Less,
    AtMost,
    /// The first operand where this is true, and elsewhere the second.
    Choose(ListsAt),
}

#[derive(Clone, Copy)]
pub(super) enum Lengths {
    /// The first row's holds for all.
    Same(Column),
    Each(Column),
}

/// Hands over a state for each active row.
pub(super) struct Part {
    pub game: GameId,
    pub packing: Packing,
    pub ints: Vec<(Column, Place)>,
    pub list: Option<(ListsAt, Lengths)>,
    /// Whether a list with a negative item is no move, where otherwise it is an error.
    pub may_stray: bool,
    /// The numbers of the sums, unless each state is a whole option.
    pub sums: Option<Column>,
    pub active: Column,
}
