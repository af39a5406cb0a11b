//! The public face of the library.

use std::fmt;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use crate::base::answer::{Basis, Verdict};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Limits, with_stack};
use crate::base::table::{Entry, Measure};
use crate::base::text::{Encoding, Input, Lines};
use crate::conjecture::trust;
use crate::emit::Language;
use crate::emit::program::{self, Submission};
use crate::engine::checkpoint::Identity;
use crate::engine::period::{Period, Search};
use crate::engine::quotient::Quotient;
use crate::exact::analysis::Analysis;
use crate::exact::answers::Answers;
use crate::exact::best_move::{best_move, some_winning_move};
use crate::exact::legal::Taking;
use crate::exact::table::{Axis, Table};
use crate::formula::Pattern;
use crate::input::variation::{Assignment, Assignments};
use crate::language::eval::World;
use crate::language::game::Game;
use crate::language::position::{Component, Move, Position};
use crate::language::program::CoordinateType;
use crate::language::program::Symbols;
use crate::language::sum::Sum;
use crate::script::constants;
use crate::script::expectations::{self, Expectation};
use crate::script::judge::{self, Params};

/// Answers questions about a [`Game`], and remembers what it has computed.
///
/// Every method that returns a `Result` can fail because a rule raises an error in some position,
/// because play has a cycle, or because a limit is reached. The solver stays usable.
pub struct Solver {
    pub(crate) analysis: Analysis,
    encoding: Encoding,
}

impl Solver {
    /// A solver for the file's main game, with its params at their defaults.
    pub fn new(game: &Game, limits: Limits) -> Self {
        let world = World::new(Arc::clone(&game.program), Budget::new(limits));
        Self { analysis: Analysis::new(world, Symbols::MAIN), encoding: Encoding::default() }
    }

    /// A solver with the same rules, params, game, play and engine, and nothing computed yet. It
    /// shares this one's limits, and may work on another thread. It trusts no pattern until told to.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self { analysis: self.analysis.fork(), encoding: self.encoding }
    }

    /// Picks another game of the file for tables and for [`Solver::position`]. Inside the file,
    /// the main game stays the same.
    pub fn select_game(&mut self, name: &str) -> Result<()> {
        self.analysis.select_game(name)
    }

    /// The name of the selected game.
    pub fn game_name(&self) -> &str {
        &self.analysis.world.program().signature(self.analysis.selected).name
    }

    /// From now on the player who cannot move wins, as if the file said `misere`.
    pub fn use_misere_play(&mut self) {
        self.analysis.answers.use_misere();
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.analysis.is_misere()
    }

    /// From now on computes by the definition alone, with no shortcut.
    pub fn use_reference_engine(&mut self) {
        self.analysis.answers.exact_mut().use_reference();
    }

    /// Gives the timeout of its [`Limits`] its full length again, counted from now. A solver that
    /// is kept between questions calls for this before each.
    pub fn restart_timeout(&mut self) {
        self.analysis.world.restart_timeout();
    }

    /// From now on reads param files and a judge's input in `encoding`, unless they have a
    /// byte-order mark.
    pub fn use_encoding(&mut self, encoding: Encoding) {
        self.encoding = encoding;
    }

    /// Replaces a param with the value of an expression, such as `{1, 3, 4}`. The expression may
    /// use the file's constants, functions and params as they are now.
    pub fn set_param(&mut self, name: &str, expression: &str) -> Result<()> {
        self.analysis.set_param(name, expression)
    }

    /// Replaces a param with the integers of a text or CSV file, which errors call `file_name`. They
    /// make a list of rows or, from one row or one column, a flat list. If the rules take the
    /// param's elements apart, it is always a list of rows. A param whose default is a board
    /// or a graph gets one, as from [`Solver::read_position`].
    pub fn read_param(&mut self, name: &str, file_name: &str, mut file: impl Read) -> Result<()> {
        self.analysis.read_param(name, file_name, &mut file, self.encoding)
    }

    /// Every assignment that variations such as `k in 1..9` and `S in subsets(1..k)` allow, with the
    /// last one changing fastest. A set may use the params before it, and the file's constants.
    pub fn assignments(&self, variations: &[&str]) -> Result<Assignments> {
        self.analysis.assignments(variations)
    }

    /// Gives the params of an assignment their values.
    pub fn apply(&mut self, assignment: &Assignment) -> Result<()> {
        self.analysis.apply(assignment)
    }

    /// Reads `LO..HI`, `LO..<END` or one number. The ends are expressions, as for a param.
    pub fn range(&self, text: &str) -> Result<RangeInclusive<i64>> {
        self.analysis.range(text)
    }

    /// Reads a position in the language's syntax, such as `3 and 4` or `kayles(7)`, or as plain
    /// numbers split by spaces or commas: heaps, coordinates or a list's elements, as suits the
    /// selected game. For a graph, vertices may be listed in the same way. A game on one board or
    /// graph also takes `5x7`, `torus:5x7`, `..#/...`, `0-1,1-2`, `0>1` and `g6:CODE`.
    pub fn position(&self, text: &str) -> Result<Position> {
        self.analysis.position(text)
    }

    /// Reads a position from a file, which errors call `file_name`. For a game on one board or
    /// graph, the file holds a picture, whose sides are joined if `is_torus`, or a list of edges.
    pub fn read_position(
        &self,
        file_name: &str,
        mut file: impl Read,
        is_torus: bool,
    ) -> Result<Position> {
        let file = Input::read(file_name, &mut file, self.encoding, self.analysis.world.budget())?;
        self.analysis.position_in(&file, is_torus)
    }

    /// Reads a position from each line of a stream that is not blank, and passes it to `visit`,
    /// with the line, before it reads on. For a game on one graph, a bare graph6 code will do.
    pub fn for_each_position<E: From<Error>>(
        &mut self,
        stream_name: &str,
        mut stream: impl Read,
        mut visit: impl FnMut(&mut Self, &str, Position) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut lines, mut number) = (Lines::new(stream_name, &mut stream, self.encoding), 0u64);
        while let Some(line) = lines.next()?.map(str::trim) {
            number += 1;
            if !line.is_empty() {
                let on_line =
                    |error: Error| error.note(format!("on line {number} of {stream_name}"));
                let position = self.analysis.position_on_line(line).map_err(on_line)?;
                visit(self, line, position)?;
            }
        }
        Ok(())
    }

    /// The file's `start`, if it has one.
    pub fn start(&self) -> Result<Option<Position>> {
        self.analysis.start()
    }

    /// Who wins, and the value. Where a misère quotient tells who wins and the value is far harder,
    /// it is left out. [`Solver::measure`] goes on until it has it.
    pub fn solve(&mut self, position: &Position) -> Result<Verdict> {
        self.ask(position, |answers, world, sum| answers.verdict(world, sum))
    }

    /// Who wins, with no value. The search of a lone component stops at the first winning move, so
    /// this can be far quicker than [`Solver::solve`], and needs no end to the states.
    pub fn who_wins(&mut self, position: &Position) -> Result<Verdict> {
        let (entry, basis) = self.measure(position, Measure::Outcome)?;
        let outcome = entry.outcome().expect("a position is in range");
        Ok(Verdict { outcome, value: None, infinite: None, basis })
    }

    /// The first `most` legal moves, by component and then by what it turns into.
    pub fn moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        let main = self.analysis.selected;
        self.ask(position, |answers, world, sum| answers.exact_mut().moves(world, sum, main, most))
    }

    /// The first `most` winning moves, in the order of [`Solver::moves`].
    pub fn winning_moves(&mut self, position: &Position, most: usize) -> Result<Vec<Move>> {
        let main = self.analysis.selected;
        self.ask(position, |answers, world, sum| answers.winning_moves(world, sum, main, most))
    }

    /// The move of a perfect player, or `None` if there is no move.
    ///
    /// In a won position it wins, and a player who always follows it ends the game, even a loopy
    /// one. In a drawn position it keeps the draw. In a lost position it holds out longest, or, if
    /// that is too much work to find, changes little.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let main = self.analysis.selected;
        self.ask(position, |answers, world, sum| best_move(answers, world, sum, main))
    }

    /// Some winning move, or `None` if there is none. It may not be the first, and so can be far
    /// quicker to find than [`Solver::best_move`].
    pub fn some_winning_move(&mut self, position: &Position) -> Result<Option<Move>> {
        let main = self.analysis.selected;
        self.ask(position, |answers, world, sum| some_winning_move(answers, world, sum, main))
    }

    /// What a table would hold for a position, which may be any sum, and on what grounds.
    pub fn measure(&mut self, position: &Position, measure: Measure) -> Result<(Entry, Basis)> {
        self.ask(position, |answers, world, sum| answers.measure(world, sum, measure))
    }

    /// How many winning moves there are.
    pub fn count_winning_moves(&mut self, position: &Position) -> Result<u128> {
        self.ask(position, |answers, world, sum| answers.count_winning_moves(world, sum))
    }

    /// How many legal moves there are, or `most` if that is less. It stops looking at `most`.
    pub fn count_moves(&mut self, position: &Position, most: usize) -> Result<usize> {
        self.analysis.count_moves(&self.analysis.sum_of(position)?, most)
    }

    /// The move that turns one copy of `from` into `to`, if that is legal. Its `index` is 0.
    pub fn find_move(&mut self, from: &Component, to: &Position) -> Result<Option<Move>> {
        let from = self.analysis.sum_of(&Position::from_iter([from.single()]))?;
        self.analysis.find_move(from.part(0), &self.analysis.sum_of(to)?)
    }

    /// Whether the selected game has a board or a graph among its coordinates.
    pub(crate) fn has_figures(&self) -> bool {
        let signature = self.analysis.world.program().signature(self.analysis.selected);
        signature
            .coordinates()
            .iter()
            .any(|(_, kind)| matches!(kind, CoordinateType::Board | CoordinateType::Graph))
    }

    pub(crate) fn ways_to_move(&self, from: &Component) -> Result<Vec<Taking>> {
        let from = self.analysis.sum_of(&Position::from_iter([from.single()]))?;
        self.analysis.ways_to_move(from.part(0))
    }

    /// The coordinates of the selected game, each with the values that it can have. A bound that
    /// depends on another coordinate is given as 0 or `i64::MAX`. For a graph of numbered vertices
    /// the range spans those on its edges.
    ///
    /// A game with a list in its state has no axes, and no tables.
    pub fn axes(&self) -> Result<Vec<Axis>> {
        self.analysis.axes()
    }

    /// An entry for each state of the selected game in a box, given by one range per axis.
    pub fn table(&mut self, ranges: &[RangeInclusive<i64>], measure: Measure) -> Result<Table> {
        self.analysis.table(ranges, measure)
    }

    /// Whether the selected game has just one coordinate, an integer, as [`Solver::period`] needs.
    pub fn is_one_heap(&self) -> bool {
        self.analysis.is_one_heap()
    }

    /// Looks for a period in the values or the outcomes of the selected game, and proves it if a
    /// theorem covers the rules. The game must have just one coordinate, an integer.
    ///
    /// ```
    /// use grundy::{Game, Limits, Measure, Search, Solver};
    ///
    /// let game = Game::parse("rules", "take-from-set {1, 3, 4}")?;
    /// let found = Solver::new(&game, Limits::default()).period(Measure::Value, Search::Brief)?;
    /// assert_eq!(found.repetition.map(|repetition| repetition.period), Some(7));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn period(&mut self, measure: Measure, search: Search) -> Result<Period> {
        self.analysis.period(measure, search)
    }

    /// Finds the misère quotient of the selected game's heaps, and proves its period if a theorem
    /// covers the rules. Given a position, it is of the components that can follow from that. For a
    /// game that is not on one heap, the position is by default the file's `start`.
    ///
    /// Reaching a limit is no error: the last quotient that was verified is given.
    ///
    /// ```
    /// use grundy::{Game, Limits, Search, Solver};
    ///
    /// let game = Game::parse("rules", "octal 0.75")?;
    /// let quotient = Solver::new(&game, Limits::default()).quotient(None, Search::Timed)?;
    /// assert_eq!((quotient.order(), quotient.losing.len()), (8, 2));
    /// assert_eq!(quotient.repetition.map(|repetition| repetition.period), Some(2));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn quotient(&self, position: Option<&Position>, search: Search) -> Result<Quotient> {
        let start = if position.is_some() || self.is_one_heap() { None } else { self.start()? };
        with_stack(|| {
            let sum = position.or(start.as_ref()).map(|it| self.analysis.sum_of(it)).transpose()?;
            self.analysis.quotient(sum.as_ref(), search)
        })
    }

    /// The quotient that tells who wins a position under misère play, unless none is of use.
    pub(crate) fn quotient_behind(&mut self, position: &Position) -> Result<Option<Quotient>> {
        let main = self.analysis.selected;
        self.ask(position, |answers, world, sum| {
            answers.exact_mut().quotient_behind(world, sum, main)
        })
    }

    /// Looks for a formula for the values or the outcomes of the selected game.
    ///
    /// Each of `variations`, such as `k in 1..9`, makes an integer param an argument of the formula;
    /// see [`Solver::assignments`]. The search takes at most ten seconds, or until shortly before
    /// the timeout if there is one. The solver's own params are left as they were.
    ///
    /// ```
    /// use grundy::{Game, Limits, Measure, Solver};
    ///
    /// let game = Game::parse("rules", "param M = 3\ntake-from-set 1..M")?;
    /// let solver = Solver::new(&game, Limits::default());
    /// let found = solver.pattern(Measure::Value, &["M in 1..8"])?;
    /// assert_eq!(found.formula.unwrap().to_string(), "n % (M + 1)");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn pattern(&self, measure: Measure, variations: &[&str]) -> Result<Pattern> {
        self.analysis.pattern(measure, variations)
    }

    /// From now on, a position that is too costly to compute may be answered from a formula that
    /// [`Solver::pattern`] finds. Such an answer has [`Basis::Conjectured`], and may be wrong.
    ///
    /// Values, outcomes and winning moves are affected. Where the moves are too many to list, only
    /// one winning move can be asked for; it need not be the first, and finding it can fail.
    pub fn trust_patterns(&mut self) {
        trust::wrap(&mut self.analysis);
    }

    /// The conjectures that answers have rested on so far, each with how far it was checked. The
    /// wording is for people, and may change.
    pub fn conjectures(&self) -> Vec<String> {
        self.analysis.answers.assumptions().unwrap_or_default()
    }

    /// Runs `work` with the selected game's values kept in a file: read from it if it is there, and
    /// saved from time to time and when `work` ends, even in an error. The file is replaced
    /// atomically, so the process may be killed at any moment.
    ///
    /// # Errors
    /// If the file is damaged or is for other rules or params, and then it is left as it is; if it
    /// cannot be written; or if this is not normal play of a game on one heap.
    pub fn with_checkpoint<T>(
        &mut self,
        path: impl AsRef<Path>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let game = self.analysis.selected;
        with_stack(|| self.analysis.resume(path.as_ref()))?;
        let result = work(self);
        self.analysis.close_checkpoint(game, result)
    }

    /// A checksum of the rules, the selected game and the params, to keep beside stored results.
    /// It ignores comments, layout, `start`, `expect` and `judge`, and is the same in every release.
    pub fn fingerprint(&self) -> Result<u32> {
        with_stack(|| Ok(Identity::of(&self.analysis.world, self.analysis.selected)?.checksum()))
    }

    /// Tests each `expect` line of the file.
    pub fn expectations(&mut self) -> Result<Vec<Expectation>> {
        expectations::test(&mut self.analysis)
    }

    /// Whether the file has a `judge` block.
    pub fn has_judge(&self) -> bool {
        self.analysis.world.program().judge.is_some()
    }

    /// Runs the file's `judge` block on `input`, and gives what it printed. The params that the
    /// block reads stay set.
    pub fn judge(&mut self, mut input: impl Read) -> Result<String> {
        with_stack(|| judge::run(&mut self.analysis, &mut input, self.encoding, Params::StaySet))
    }

    /// Like [`Solver::judge`] on one of many inputs: it leaves the params as they were. If the block
    /// sets any, it answers as a [`fork`](Solver::fork) would.
    pub fn judge_afresh(&mut self, input: &str) -> Result<String> {
        let (input, encoding) = (&mut input.as_bytes(), Encoding::default());
        with_stack(|| judge::run(&mut self.analysis, input, encoding, Params::AreRestored))
    }

    /// Runs the file's `generate` block, and gives what it printed. A seed and a size give the same
    /// text on every machine and in every release. It leaves the params as they were.
    pub fn generate(&mut self, seed: u64, size: i64) -> Result<String> {
        with_stack(|| judge::generate(&mut self.analysis, seed, size))
    }

    /// Writes a program that does what the `judge` block does, on inputs for which that raises no
    /// error. After [`Solver::trust_patterns`] it may rest on conjectures.
    ///
    /// # Errors
    /// What cannot be translated is refused with its place, as [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```
    /// use grundy::{Game, Language, Limits, Solver};
    ///
    /// let game = Game::parse("rules", "take-from-set 1..3 judge { read n; print sg(n) }")?;
    /// let program = Solver::new(&game, Limits::default()).emit(Language::Python)?;
    /// assert!(program.source.contains("def sg(n):\n    return n % 4\n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn emit(&self, language: Language) -> Result<Submission> {
        program::write(&self.analysis, language)
    }

    /// Computes the file's constants and its `start`, to find errors that need no play. In a file
    /// with a `judge` block, a param's default may be only a placeholder, so `start` and the
    /// constants that depend on params are left.
    pub fn check(&mut self) -> Result<()> {
        constants::check(&self.analysis)
    }

    /// What looks like a mistake, given all that has been asked so far. Those that show in the
    /// text alone are in [`Game::warnings`].
    pub fn warnings(&mut self) -> Vec<Diagnostic> {
        with_stack(|| self.analysis.warnings())
    }

    /// Which engines have run and why, one line each. The wording is for people, and may change.
    pub fn methods(&self) -> Vec<String> {
        self.analysis.answers.exact().methods(&self.analysis.world)
    }

    fn ask<T>(
        &mut self,
        position: &Position,
        question: impl FnOnce(&mut dyn Answers, &World, &Sum) -> Result<T>,
    ) -> Result<T> {
        let sum = with_stack(|| self.analysis.sum_of(position))?;
        let game =
            sum.parts().max_by_key(|it| it.state).map_or(self.analysis.selected, |it| it.game);
        self.analysis.work_on(game, |it| question(&mut *it.answers, &it.world, &sum))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("game", &self.game_name()).finish_non_exhaustive()
    }
}
