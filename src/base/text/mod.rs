//! From bytes, however they were saved or typed, to text and places in it.

mod decode;
mod forms;
mod input;
mod normalise;
mod source;

use decode::decode;
use forms::plain_form;
pub(crate) use forms::{is_blank, plain};
pub(crate) use input::{Input, decimal, is_digit_group, line_at};
pub(crate) use normalise::Normalised;
pub(crate) use source::{Source, Span};
