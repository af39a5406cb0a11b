//! From bytes, however they were saved or typed, to text and places in it.

mod decode;
mod input;
mod normalise;
mod source;

pub(crate) use decode::decode;
pub(crate) use input::{Input, decimal, is_blank, line_at, plain};
pub(crate) use normalise::{Normalised, plain_form};
pub(crate) use source::{Source, Span};
