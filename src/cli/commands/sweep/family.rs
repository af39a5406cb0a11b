//! The games of a sweep, and their division into shards.

use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use grundy::{Assignment, Game, Solver};
use serde_json::{Map, Value};

use crate::args::GameArgs;
use crate::failure::{Failure, Result};
use crate::session::Session;
use crate::{lookup, numbers};

/// More would make more codes than can be numbered.
const MOST_WILDCARDS: usize = 20;

pub enum Member {
    Code(String),
    Params(Assignment),
}

impl Member {
    /// The field that names it in its line.
    pub fn label(&self) -> Map<String, Value> {
        let (field, value) = match self {
            Self::Code(code) => ("game", code.as_str().into()),
            Self::Params(assignment) => {
                // The language writes integers, booleans and lists as JSON does.
                let parsed =
                    |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
                let params =
                    assignment.params().map(|(name, text)| (name.to_owned(), parsed(text)));
                ("params", Value::Object(params.collect()))
            }
        };
        Map::from_iter([(field.to_owned(), value)])
    }
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => code.fmt(f),
            Self::Params(assignment) => assignment.fmt(f),
        }
    }
}

type Opener = dyn Fn(&Member) -> Result<Solver> + Send + Sync;

pub struct Family {
    /// That of the rules and params that all members share. Codes share none, and have 0.
    pub fingerprint: u32,
    pub members: Box<dyn Iterator<Item = Result<Member>> + Send>,
    pub open: Box<Opener>,
}

impl Family {
    pub fn open(
        session: &Session,
        args: &GameArgs,
        variations: &[String],
        shard: Shard,
    ) -> Result<Self> {
        let pattern = args.source.replace('？', "?");
        let is_pattern =
            pattern.contains('?') && Game::code_in(&pattern.replace('?', "0")).is_some();
        if !is_pattern && variations.is_empty() {
            return Err(Failure::invalid("a sweep needs a family of games")
                .help("give a code with wildcards, as in '0.???', or `--vary 'NAME in SET'`")
                .help("for one game, use `grundy period`"));
        }
        let codes = is_pattern.then(|| codes(pattern.clone(), shard)).transpose()?;
        // A sample member shows up any mistake in the code or the flags, before a file is touched.
        let game = match is_pattern {
            true => of_code(&pattern.replace('?', "0"))?,
            false => lookup::game(&args.source, session)?,
        };
        let sample = session.solver(&game, &args.setup)?;
        let assignments =
            sample.assignments(&Vec::from_iter(variations.iter().map(String::as_str)))?;
        let (fingerprint, members): (_, Box<dyn Iterator<Item = _> + Send>) = match codes {
            Some(codes) => (0, Box::new(codes.map(|code| Ok(Member::Code(code))))),
            None => {
                let own = (0..)
                    .zip(assignments)
                    .filter(move |(index, assignment)| assignment.is_err() || shard.has(*index));
                let members = own.map(|(_, assignment)| Ok(Member::Params(assignment?)));
                (sample.fingerprint()?, Box::new(members))
            }
        };
        let (sample, limits, setup) =
            (Mutex::new(sample), session.limits.clone(), args.setup.clone());
        let open = move |member: &Member| match member {
            Member::Code(code) => {
                let mut solver = Solver::new(&of_code(code)?, limits.clone());
                setup.choose_play(&mut solver);
                Ok(solver)
            }
            Member::Params(assignment) => {
                let mut solver = sample.lock().unwrap_or_else(PoisonError::into_inner).fork();
                solver.apply(assignment)?;
                Ok(solver)
            }
        };
        Ok(Self { fingerprint, members, open: Box::new(open) })
    }
}

fn of_code(code: &str) -> Result<Game> {
    Ok(Game::parse(code, &format!("octal {code}"))?)
}

/// A shard's codes among those that fit a pattern, ascending. Before the point, only 0 and 4 are octal digits.
fn codes(pattern: String, shard: Shard) -> Result<impl Iterator<Item = String>> {
    let digits_at = |place: usize| if place == 0 { &b"04"[..] } else { &b"01234567"[..] };
    let places: Vec<usize> = pattern.match_indices('?').map(|(place, _)| place).collect();
    if places.len() > MOST_WILDCARDS {
        return Err(Failure::limit(format!("a code may have at most {MOST_WILDCARDS} wildcards")));
    }
    let count: u64 = places.iter().map(|&place| digits_at(place).len() as u64).product();
    let numbers = (0..count.div_ceil(shard.count)).map(move |round| shard.member_in(round));
    Ok(numbers.filter(move |&number| number < count).map(move |mut number| {
        let mut code = pattern.clone().into_bytes();
        for &place in places.iter().rev() {
            let digits = digits_at(place);
            code[place] = digits[(number % digits.len() as u64) as usize];
            number /= digits.len() as u64;
        }
        String::from_utf8_lossy(&code).into_owned()
    }))
}

/// One of `count` parts of a family, whose sizes differ by at most one.
#[derive(Clone, Copy)]
pub struct Shard {
    /// From 0.
    part: u64,
    count: u64,
}

impl Shard {
    /// Each run of `count` members is dealt out from a different shard. Dealing always from the
    /// first would give one shard all codes that end in 7, say, which take far longer than others.
    /// Files on other machines depend on this deal, so it must never change.
    fn member_in(self, round: u64) -> u64 {
        let first = (round.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % self.count;
        round * self.count + (self.part + self.count - first) % self.count
    }

    fn has(self, index: u64) -> bool {
        self.member_in(index / self.count) == index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (part, count) = text.split_once('/').ok_or("expected I/N, such as 3/16")?;
        match (numbers::natural(part)?, numbers::natural(count)?) {
            (part @ 1.., count) if part <= count => Ok(Self { part: part - 1, count }),
            _ => Err("I must be from 1 to N".to_owned()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_share_out_a_family_evenly() {
        for (size, count) in [(64, 4), (64, 8), (35, 6), (3, 7)] {
            let shard =
                |part| (0..size).filter(|&index| Shard { part, count }.has(index)).collect();
            let shards: Vec<Vec<u64>> = (0..count).map(shard).collect();
            assert!(shards.iter().all(|shard| (shard.len() as u64).abs_diff(size / count) <= 1));
            let mut all = shards.concat();
            all.sort_unstable();
            assert!(all.into_iter().eq(0..size));
        }
    }

    #[test]
    fn a_shard_of_a_vast_family_is_found_at_once() {
        let shard = Shard { part: 6, count: 10_000_000_000 };
        let own: Vec<String> = codes("0.????????????".to_owned(), shard).unwrap().collect();
        assert_eq!((own.len(), &*own[0]), (7, "0.000000000006"));
    }

    #[test]
    fn a_wildcard_before_the_point_is_0_or_4() {
        let all: Vec<String> =
            codes("?.?0".to_owned(), Shard { part: 0, count: 1 }).unwrap().collect();
        assert_eq!((all.len(), &*all[1], &*all[15]), (16, "0.10", "4.70"));
    }
}
