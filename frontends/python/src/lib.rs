//! The module `grundy._native`, which `grundy/_game.py` wraps. `grundy/_native.pyi` has its types.

mod errors;
mod rules;
mod solver;
mod values;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::{Error, LimitError};
    #[pymodule_export]
    use crate::{rules::Rules, solver::Solver};
}
