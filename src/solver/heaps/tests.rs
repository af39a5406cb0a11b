//! Theorems against the definition.
