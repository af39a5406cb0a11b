//! A solver that works without the interpreter's lock, and stops at Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grundy::report::{GameGraph, MoveList, Overview, PatternReport, PeriodReport, QuotientReport};
use grundy::report::{Report, Room, Solution, plot};
use grundy::{Entry, Game, Language, Limits, Measure, Position, Search};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyByteArray;
use serde_json::json;

use crate::errors::{Error, raised};
use crate::rules::Rules;
use crate::values::{LOOK, PyMove, Rendered, letter, py_move, rendered, survey, write_cells};

/// How soon Ctrl-C is seen.
const GLANCE: Duration = Duration::from_millis(20);

type Answer<T> = Result<T, grundy::Error>;
type Valued = (PyMove, Option<u64>, &'static str);

#[pyclass(frozen)]
pub struct Solver {
    game: Game,
    #[pyo3(get)]
    name: String,
    solver: Mutex<grundy::Solver>,
    cancel: Arc<AtomicBool>,
}

impl Solver {
    /// Only the calling thread can see a signal, so another does the work.
    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&mut grundy::Solver) -> Answer<T> + Send,
    ) -> PyResult<T> {
        let mut held = self.solver.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let solver = &mut *held;
        self.cancel.store(false, Ordering::Relaxed);
        solver.restart_timeout();
        py.detach(|| {
            std::thread::scope(|scope| {
                let (answers, inbox) = mpsc::channel();
                let work = move || _ = answers.send(question(solver));
                std::thread::Builder::new().spawn_scoped(scope, work)?;
                loop {
                    match inbox.recv_timeout(GLANCE) {
                        Ok(answer) => return answer.map_err(raised),
                        Err(RecvTimeoutError::Timeout) => {
                            Python::attach(|py| py.check_signals())
                                .inspect_err(|_| self.cancel.store(true, Ordering::Relaxed))?
                        }
                        Err(RecvTimeoutError::Disconnected) => panic!("the solver has panicked"),
                    }
                }
            })
        })
    }

    fn about<T: Send>(
        &self,
        py: Python,
        states: &[String],
        question: impl FnOnce(&mut grundy::Solver, Position) -> Answer<T> + Send,
    ) -> PyResult<T> {
        let answer = self.ask(py, |solver| {
            position(solver, states)?.map(|position| question(solver, position)).transpose()
        });
        answer?
            .ok_or_else(|| Error::new_err("no position was given, and the rules have no `start`"))
    }
}

fn position(solver: &grundy::Solver, states: &[String]) -> Answer<Option<Position>> {
    if states.is_empty() {
        return solver.start();
    }
    let parts = states.iter().map(|state| solver.position(state)).collect::<Answer<Vec<_>>>()?;
    Ok(Some(parts.iter().flat_map(Position::components).cloned().collect()))
}

fn measure(of: &str) -> PyResult<Measure> {
    match of {
        "sg" => Ok(Measure::Value),
        "outcome" => Ok(Measure::Outcome),
        "remoteness" => Ok(Measure::Remoteness),
        _ => {
            Err(PyValueError::new_err(format!("`of` cannot be {of:?}: try \"sg\" or \"outcome\"")))
        }
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        py: Python,
        rules: &Rules,
        params: Vec<(String, String)>,
        play: (Option<String>, bool, bool),
        limits: (Option<f64>, Option<u64>, Option<NonZeroUsize>),
    ) -> PyResult<Self> {
        let ((selected, is_misere, trusts), (seconds, memory, threads)) = (play, limits);
        let timeout = seconds.map(Duration::try_from_secs_f64).transpose();
        let timeout =
            timeout.map_err(|cause| PyValueError::new_err(format!("`timeout`: {cause}")))?;
        let cancel = Arc::new(AtomicBool::new(false));
        let limits = Limits::default().with_cancel_flag(Arc::clone(&cancel));
        let limits = timeout.into_iter().fold(limits, Limits::with_timeout);
        let limits = memory.into_iter().fold(limits, Limits::with_memory);
        let limits = threads.into_iter().fold(limits, Limits::with_threads);
        let solver = Mutex::new(grundy::Solver::new(&rules.0, limits));
        let mut made = Self { game: rules.0.clone(), name: String::new(), solver, cancel };
        made.name = made.ask(py, |solver| {
            selected.iter().try_for_each(|name| solver.select_game(name))?;
            if is_misere {
                solver.use_misere_play();
            }
            params.iter().try_for_each(|(name, value)| solver.set_param(name, value))?;
            if trusts {
                solver.trust_patterns();
            }
            Ok(solver.game_name().to_owned())
        })?;
        Ok(made)
    }

    fn conjectures(&self, py: Python) -> Vec<String> {
        self.solver.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner).conjectures()
    }

    fn sg(&self, py: Python, position: Vec<String>) -> PyResult<u64> {
        match self.about(py, &position, |solver, at| solver.measure(&at, Measure::Value))?.0 {
            Entry::Value(value) => Ok(value.into()),
            _ => Err(Error::new_err("this position has no finite value; `solve` says who wins")),
        }
    }

    fn outcome(&self, py: Python, position: Vec<String>) -> PyResult<Option<&'static str>> {
        let (entry, _) =
            self.about(py, &position, |solver, at| solver.measure(&at, Measure::Outcome))?;
        Ok(entry.outcome().map(letter))
    }

    fn solve(
        &self,
        py: Python,
        position: Vec<String>,
        most: usize,
        explain: bool,
    ) -> PyResult<(Rendered, Vec<PyMove>)> {
        self.about(py, &position, |solver, position| {
            let mut solution = Solution::of(solver, position, None, Some(most))?;
            if explain {
                solution.explain(solver, LOOK)?;
            }
            let moves = solution.moves().map(|played| py_move(played, &self.name));
            Ok((rendered(&solution), moves.collect()))
        })
    }

    fn moves(
        &self,
        py: Python,
        position: Vec<String>,
        most: usize,
    ) -> PyResult<(Rendered, Vec<Valued>)> {
        self.about(py, &position, |solver, position| {
            let list = MoveList::of(solver, position, most)?;
            let valued = list.valued().map(|(played, verdict)| {
                (py_move(played, &self.name), verdict.value.map(u64::from), letter(verdict.outcome))
            });
            Ok((rendered(&list), valued.collect()))
        })
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        spans: Vec<(i64, i64)>,
        of: &str,
    ) -> PyResult<(Bound<'py, PyByteArray>, usize, bool)> {
        let (ranges, of): (Vec<_>, _) =
            (spans.iter().map(|&(first, last)| first..=last).collect(), measure(of)?);
        let table = self.ask(py, |solver| solver.table(&ranges, of))?;
        let (width, has_gaps) = survey(&table);
        let cells = PyByteArray::new_with(py, width * table.entries().len(), |bytes| {
            write_cells(&table, width, bytes);
            Ok(())
        });
        Ok((cells?, width, has_gaps))
    }

    fn period(&self, py: Python, of: &str, max: Option<i64>) -> PyResult<Rendered> {
        let (of, search) = (measure(of)?, max.map_or(Search::Timed, Search::UpTo));
        self.ask(py, |solver| Ok(rendered(&PeriodReport::new(solver.period(of, search)?, of))))
    }

    fn pattern(&self, py: Python, of: &str, variations: Vec<String>) -> PyResult<Rendered> {
        let (of, variations): (_, Vec<_>) =
            (measure(of)?, variations.iter().map(String::as_str).collect());
        self.ask(py, |solver| {
            Ok(rendered(&PatternReport::new(solver.pattern(of, &variations)?, of, None)?))
        })
    }

    fn quotient(&self, py: Python, position: Vec<String>, max: Option<i64>) -> PyResult<Rendered> {
        let search = max.map_or(Search::Timed, Search::UpTo);
        self.ask(py, |solver| {
            let given = if position.is_empty() { None } else { self::position(solver, &position)? };
            Ok(rendered(&QuotientReport::new(solver.quotient(given.as_ref(), search)?)))
        })
    }

    fn judge(&self, py: Python, text: &str) -> PyResult<String> {
        self.ask(py, |solver| solver.judge(text.as_bytes()))
    }

    fn emit(&self, py: Python, language: &str) -> PyResult<(String, Vec<String>)> {
        let language = match language {
            "cpp" => Language::Cpp,
            "python" => Language::Python,
            _ => return Err(PyValueError::new_err("`language` is \"cpp\" or \"python\"")),
        };
        let program = self.ask(py, |solver| solver.emit(language))?;
        Ok((program.source, program.conjectures))
    }

    fn overview(&self, py: Python) -> PyResult<Rendered> {
        let text = self.ask(py, |solver| Ok(Overview::of(&self.game, solver)?.to_text(LOOK)))?;
        Ok(("{}".to_owned(), json!(text).to_string()))
    }

    fn plot(&self, py: Python, spans: Vec<(i64, i64)>, of: &str) -> PyResult<String> {
        let written: Vec<_> =
            spans.iter().map(|(first, last)| format!("{first}..{last}")).collect();
        let of = measure(of)?;
        self.ask(py, |solver| {
            let table = solver.table(&plot::ranges(solver, &written, of)?, of)?;
            Ok(plot::draw(solver, &table, self.name.clone(), 2.0)?.svg)
        })
    }

    fn draw(&self, py: Python, position: Vec<String>) -> PyResult<String> {
        self.about(py, &position, |solver, at| {
            Ok(plot::moves(solver, &at, Measure::Value, self.name.clone())?.svg)
        })
    }

    fn graph(&self, py: Python, position: Vec<String>, depth: Option<usize>) -> PyResult<String> {
        self.about(py, &position, |solver, at| {
            Ok(GameGraph::of(solver, &[at], depth, Room::PICTURE, self.name.clone())?.draw()?.svg)
        })
    }
}
