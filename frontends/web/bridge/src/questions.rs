//! Each slot of the page, as a report of the library.

use std::num::NonZeroUsize;
use std::time::Duration;

use grundy::report::{GameGraph, Look, Match, MoveList, PatternReport, PeriodReport, Player};
use grundy::report::{Report, Room, Solution, TableReport, Tabletop, Text, View, plot};
use grundy::{Error, Game, Language, Limits, Measure, Position, Search, Solver};
use serde::{Deserialize, Serialize};

use crate::show_progress;

type Result<T> = std::result::Result<T, Error>;

pub const FILE_NAME: &str = "rules";
/// A phone may have no more to give.
const MEMORY: u64 = 1 << 30;
const MOST_MOVES: usize = 200;
/// Past this, a table as text would take the browser longer than it took the solver.
const MOST_ENTRIES: usize = 20_000;

fn limits() -> Limits {
    Limits::default().with_memory(MEMORY).with_threads(NonZeroUsize::MIN)
}

pub fn brief_limits() -> Limits {
    limits().with_timeout(Duration::from_millis(200))
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Setup {
    rules: String,
    params: Vec<(String, String)>,
    misere: bool,
    trust: bool,
}

impl Setup {
    pub fn solver(&self) -> Result<Solver> {
        let limits = limits().with_progress(|progress| {
            show_progress(progress.unit, progress.done as f64, progress.total.map(|all| all as f64))
        });
        let mut solver = Solver::new(&Game::parse_within(FILE_NAME, &self.rules, &limits)?, limits);
        if self.misere {
            solver.use_misere_play();
        }
        self.params.iter().try_for_each(|(name, value)| solver.set_param(name, value))?;
        if self.trust {
            solver.trust_patterns();
        }
        Ok(solver)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", remote = "Measure")]
enum Of {
    Value,
    Outcome,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", remote = "Language")]
enum Target {
    Cpp,
    Python,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Question {
    Verdict {
        position: String,
    },
    Explanation {
        position: String,
    },
    Graph {
        position: String,
    },
    Table {
        position: String,
        ranges: String,
        #[serde(with = "Of")]
        of: Measure,
    },
    Plot {
        position: String,
        ranges: String,
        #[serde(with = "Of")]
        of: Measure,
    },
    Period {
        #[serde(with = "Of")]
        of: Measure,
    },
    Formula {
        #[serde(with = "Of")]
        of: Measure,
    },
    Program {
        #[serde(with = "Of")]
        of: Measure,
        #[serde(with = "Target")]
        language: Language,
    },
    Judge {
        input: String,
    },
    Match {
        position: String,
        second: bool,
        orders: Vec<String>,
    },
}

/// If it holds nothing, the question does not suit the game, or no position is given.
#[derive(Default, Serialize)]
pub struct Answer {
    text: Option<Text>,
    picture: Option<String>,
    code: Option<String>,
    scene: Option<Tabletop>,
    conjectures: Vec<String>,
    failure: Option<String>,
}

impl Answer {
    pub fn failure(error: Error) -> Self {
        Self { failure: Some(error.to_string()), ..Self::default() }
    }
}

impl Question {
    pub fn ask(&self, solver: &mut Solver, width: usize) -> Result<Answer> {
        let (look, mut answer) = (Look { width, ..Look::default() }, Answer::default());
        let title = solver.game_name().to_owned();
        match (self, self.position(solver)?) {
            (Self::Verdict { .. }, Some(position)) => {
                answer.text = Some(Solution::of(solver, position, None, None)?.to_text(look));
            }
            (Self::Explanation { .. }, Some(position)) => {
                let mut solution = Solution::of(solver, position, None, None)?;
                solution.explain(solver, look)?;
                answer.text = solution.explanation().cloned();
            }
            (Self::Graph { .. }, Some(position)) => {
                let roots = [position];
                let mut draw = |depth| {
                    GameGraph::of(solver, &roots, depth, Room::PICTURE, title.clone())?.draw()
                };
                let drawn = draw(None).or_else(|_| draw(Some(2))).or_else(|_| draw(Some(1)));
                answer.picture = Some(drawn?.svg);
            }
            (Self::Plot { ranges, of, .. }, Some(position))
                if ranges.trim().is_empty() && plot::has_figure(&position) =>
            {
                answer.picture = Some(plot::moves(solver, &position, *of, title)?.svg);
            }
            (Self::Table { .. }, Some(position)) if solver.axes()?.is_empty() => {
                answer.text = Some(MoveList::of(solver, position, MOST_MOVES)?.to_text(look));
            }
            (Self::Table { ranges, of, .. }, _) if !solver.axes()?.is_empty() => {
                let table =
                    solver.table(&TableReport::ranges(solver, &words(ranges), *of)?, *of)?;
                let view = if table.entries().len() > MOST_ENTRIES {
                    View::Summary
                } else {
                    View::Entries
                };
                let is_shown = view == View::Entries || *of == Measure::Value;
                let mut report = TableReport::new(solver, table, view);
                report.find_period(solver)?;
                answer.text = is_shown.then(|| report.to_text(look));
            }
            (Self::Plot { ranges, of, .. }, _) if !solver.axes()?.is_empty() => {
                let table = solver.table(&plot::ranges(solver, &words(ranges), *of)?, *of)?;
                answer.picture = Some(plot::draw(solver, &table, title, 2.0)?.svg);
            }
            (Self::Period { of }, _) if solver.is_one_heap() => {
                answer.text =
                    Some(PeriodReport::new(solver.period(*of, Search::Brief)?, *of).to_text(look));
            }
            (Self::Formula { of }, _) => {
                answer.text =
                    Some(PatternReport::new(solver.pattern(*of, &[])?, *of, None)?.to_text(look));
            }
            (Self::Program { language, .. }, _) if solver.has_judge() => {
                let program = solver.emit(*language)?;
                (answer.code, answer.conjectures) = (Some(program.source), program.conjectures);
                return Ok(answer);
            }
            (Self::Program { of, language }, _) => {
                answer.code =
                    solver.pattern(*of, &[])?.formula.map(|formula| formula.source(*language));
            }
            (Self::Judge { input }, _) if !input.trim().is_empty() || !solver.has_judge() => {
                answer.code = Some(solver.judge(input.as_bytes())?);
            }
            (Self::Match { second, orders, .. }, Some(position)) => {
                let first = if *second { Player::Solver } else { Player::Person };
                let mut game = Match::on_tabletop(solver, position.clone(), first)?;
                answer.text = Some(replay(&mut game, solver, orders)?);
                answer.scene = Some(Tabletop::of(solver, &position, game.position())?);
            }
            _ => {}
        }
        answer.conjectures = solver.conjectures();
        Ok(answer)
    }

    fn position(&self, solver: &Solver) -> Result<Option<Position>> {
        match self {
            Self::Verdict { position }
            | Self::Explanation { position }
            | Self::Graph { position }
            | Self::Table { position, .. }
            | Self::Plot { position, .. }
            | Self::Match { position, .. } => match position.trim() {
                "" => solver.start(),
                typed => solver.position(typed).map(Some),
            },
            _ => Ok(None),
        }
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

/// What is said after the last order.
fn replay(game: &mut Match, solver: &mut Solver, orders: &[String]) -> Result<Text> {
    for order in [None].into_iter().chain(orders.iter().map(Some)) {
        if let Some(order) = order {
            game.take_commentary();
            game.obey(solver, order)?;
        }
        while game.turn(solver)? == Some(Player::Solver) {
            game.reply(solver)?;
        }
    }
    Ok(game.take_commentary())
}
