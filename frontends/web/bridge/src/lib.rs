//! The playground's requests, as JSON. `src/protocol.ts` has the same types.
//!
//! Users' numbers cross only inside text, since JavaScript would round those past 2^53.

mod questions;

use grundy::ide::{Document, Point, Role};
use grundy::report::headline;
use grundy::{Game, Solver};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use questions::{Question, Setup};

#[wasm_bindgen]
extern "C" {
    /// The worker passes it on to the page.
    #[wasm_bindgen(js_name = showProgress)]
    fn show_progress(unit: &str, done: f64, total: Option<f64>);
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Request {
    Examples,
    Read { rules: String },
    Complete { rules: String, point: Point },
    Hover { rules: String, point: Point },
    Remarks { rules: String },
    Ask { setup: Setup, question: Question, width: usize },
}

/// Keeps the last solver, so that questions on the same rules share their work.
#[wasm_bindgen]
#[derive(Default)]
pub struct Bridge {
    kept: Option<(Setup, Solver)>,
}

#[wasm_bindgen]
impl Bridge {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, request: &str) -> Result<String, String> {
        let document = |rules: &str| Document::new(questions::FILE_NAME, rules);
        let answer = match serde_json::from_str(request).map_err(|cause| cause.to_string())? {
            Request::Examples => Game::built_in().map(example).collect(),
            Request::Read { rules } => reading(&document(&rules)),
            Request::Complete { rules, point } => json!(document(&rules).completions(point)),
            Request::Hover { rules, point } => json!(document(&rules).hover(point)),
            Request::Remarks { rules } => {
                json!(document(&rules).remarks(questions::brief_limits()).collect::<Vec<_>>())
            }
            Request::Ask { setup, question, width } => {
                let answer = self.solver(setup).and_then(|solver| question.ask(solver, width));
                // A judge block leaves the params as it read them.
                self.kept.take_if(|_| matches!(question, Question::Judge { .. }));
                json!(answer.unwrap_or_else(questions::Answer::failure))
            }
        };
        Ok(answer.to_string())
    }

    fn solver(&mut self, setup: Setup) -> Result<&mut Solver, grundy::Error> {
        let kept = match self.kept.take().filter(|(old, _)| *old == setup) {
            Some(kept) => kept,
            None => (setup.clone(), setup.solver()?),
        };
        Ok(&mut self.kept.insert(kept).1)
    }
}

fn example((name, rules): (&str, &str)) -> Value {
    json!({ "name": name, "headline": headline(rules), "rules": rules })
}

fn reading(document: &Document) -> Value {
    let mut params = document.symbols();
    params.retain(|symbol| symbol.role == Role::Param);
    json!({ "problems": document.problems(), "colours": document.colours(), "params": params })
}
