//! The library's errors as exceptions.

use grundy::{ErrorKind, Remedy};
use pyo3::exceptions::PyException;
use pyo3::{PyErr, create_exception};

create_exception!(grundy, Error, PyException, "The rules, the input or the question are at fault.");
create_exception!(grundy, LimitError, Error, "The answer needs more time or memory than it has.");

/// A remedy in terms of the package's arguments.
pub fn advice(remedy: Remedy) -> String {
    String::from(match remedy {
        Remedy::MoreTime => "allow more time with `timeout=`, or ask about a smaller position",
        Remedy::MoreMemory => "allow more with `max_memory=`, or ask about a smaller position",
        Remedy::Conjecture => "`pattern()` looks for a formula, which `trust_pattern=True` uses",
        Remedy::Encoding => "save the file as UTF-8, or name its encoding with `encoding=`",
        other => return other.advice(),
    })
}

pub fn raised(error: grundy::Error) -> PyErr {
    let reports = error.diagnostics().iter().map(|one| one.worded(advice).to_string());
    let text = reports.collect::<Vec<_>>().join("\n\n");
    let text = text.trim_start_matches("error: ").to_owned();
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(text),
        _ => Error::new_err(text),
    }
}
