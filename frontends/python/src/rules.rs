//! A checked rule file.

use std::path::PathBuf;

use grundy::{Game, Limits};
use pyo3::prelude::*;

use crate::errors::{Error, advice, raised};

#[pyclass(frozen)]
pub struct Rules(pub Game);

#[derive(FromPyObject)]
enum Written {
    #[pyo3(annotation = "str")]
    Text(String),
    #[pyo3(annotation = "pathlib.Path")]
    File(PathBuf),
}

#[pymethods]
impl Rules {
    #[new]
    fn new(rules: Written, encoding: Option<&str>) -> PyResult<Self> {
        let encoding = encoding.map(str::parse).transpose().map_err(raised)?;
        let game = match &rules {
            Written::File(path) => {
                Game::load_encoded(path, encoding.unwrap_or_default(), &Limits::default())
            }
            Written::Text(text) => Game::from_argument(text, &Limits::default()),
        };
        game.map(Self).map_err(|error| match rules {
            Written::Text(name) if Game::looks_like_a_name(&name) => {
                let help = match Game::nearest_name(&name, &[]) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => "for a file, pass a `pathlib.Path`".to_owned(),
                };
                Error::new_err(format!("there is no built-in game called `{name}`: {help}"))
            }
            _ => raised(error),
        })
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(|warning| warning.worded(advice).to_string()).collect()
    }
}
