//! From bytes, however they were saved or typed, to text and places in it.

mod data;
mod decode;
mod forms;
mod lines;
mod normalise;
mod source;

pub(crate) use data::{decimal, is_digit_group, line_at};
pub use decode::Encoding;
pub(crate) use decode::{Input, UNDECODED};
use forms::plain_form;
pub(crate) use forms::{is_blank, plain};
pub(crate) use lines::Lines;
pub(crate) use normalise::Normalised;
pub(crate) use source::{Source, Span};
