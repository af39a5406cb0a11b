//! The bytes of a checkpoint. Numbers are little-endian, and of 8 bytes but for the values.
//!
//! | Field | Content |
//! | --- | --- |
//! | Mark | `grundy checkpoint` and a line break |
//! | Version | 1 |
//! | Rules, params | For each, a length and that many bytes of [`Identity`] |
//! | Values | The bytes per value, the number of values, and the values from the lowest heap on |
//! | Checksum | The CRC-32 of all that comes before |

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crc32fast::Hasher;

use super::Identity;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;
use crate::base::remedy::Remedy;
use crate::base::values::{Values, Width, with_row};

const MARK: &[u8] = b"grundy checkpoint\n";
const VERSION: u64 = 1;
const NUMBER_BYTES: usize = size_of::<u64>();
/// How many values or bytes are handled at a time.
const CHUNK: usize = 1 << 16;

/// The first `filler` of `values` stand for no heap.
pub(super) fn write(
    file: &mut impl Write,
    identity: &Identity,
    values: &Values,
    filler: usize,
) -> io::Result<()> {
    let mut checksum = Hasher::new();
    let mut put = |bytes: &[u8]| {
        checksum.update(bytes);
        file.write_all(bytes)
    };
    put_heading(identity, &mut put)?;
    with_row!(values, row => write_row(&row[filler.min(row.len())..], &mut put))?;
    file.write_all(&u64::from(checksum.finalize()).to_le_bytes())
}

/// Passes on the bytes before the values.
fn put_heading(
    identity: &Identity,
    put: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    put(MARK)?;
    put(&VERSION.to_le_bytes())?;
    [&identity.rules, &identity.params].into_iter().try_for_each(|text| {
        put(&(text.len() as u64).to_le_bytes())?;
        put(text)
    })
}

/// How many values the file has by now, if it is there.
pub(super) fn stored_count(path: &Path, identity: &Identity) -> io::Result<Option<usize>> {
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    put_heading(identity, &mut |expected| match matches(&mut file, expected)? {
        true => Ok(()),
        false => Err(io::Error::other("something else has been put in its place")),
    })?;
    let (_width, count) = (number(&mut file)?, number(&mut file)?);
    Ok(Some(saturating_usize(count)))
}

fn write_row<W: Width>(row: &[W], put: &mut impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    put(&(size_of::<W>() as u64).to_le_bytes())?;
    put(&(row.len() as u64).to_le_bytes())?;
    let mut buffer = vec![0; CHUNK * size_of::<W>()];
    for chunk in row.chunks(CHUNK) {
        let bytes = &mut buffer[..size_of_val(chunk)];
        for (place, value) in bytes.chunks_exact_mut(size_of::<W>()).zip(chunk) {
            place.copy_from_slice(&value.wide().to_le_bytes()[..size_of::<W>()]);
        }
        put(bytes)?;
    }
    Ok(())
}

/// Why a file is not used.
enum Refusal {
    /// What is wrong with it, to follow its name.
    Unfit(String),
    Unreadable(io::Error),
    Budget(Error),
}

impl From<io::Error> for Refusal {
    fn from(cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::UnexpectedEof {
            damaged()
        } else {
            Self::Unreadable(cause)
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Budget(error)
    }
}

fn damaged() -> Refusal {
    Refusal::Unfit("is a damaged checkpoint: it does not match its checksum".to_owned())
}

/// The values at `path`, after `filler` zeros.
pub(super) fn read(
    path: &Path,
    identity: &Identity,
    filler: usize,
    budget: &Budget,
) -> Result<Values> {
    let name = path.display();
    read_file(path, identity, filler, budget).map_err(|refusal| match refusal {
        Refusal::Unfit(fault) => Error::invalid(format!("{name} {fault}"))
            .note("it has been left as it is")
            .remedy(Remedy::OtherCheckpoint),
        Refusal::Unreadable(cause) => Error::invalid(format!("cannot read {name}: {cause}")),
        Refusal::Budget(error) => error.note(format!("while reading the checkpoint {name}")),
    })
}

fn read_file(
    path: &Path,
    identity: &Identity,
    filler: usize,
    budget: &Budget,
) -> Result<Values, Refusal> {
    let unfit = |fault: &str| Err(Refusal::Unfit(fault.to_owned()));
    if !path.metadata()?.is_file() {
        return unfit("is not a plain file");
    }
    let mut file = File::open(path)?;
    if !matches(&mut file, MARK)? {
        return unfit("is not a checkpoint");
    }
    let version = number(&mut file)?;
    if version != VERSION {
        return unfit(&format!(
            "is a checkpoint of format {version}, and this is format {VERSION}"
        ));
    }
    let body_start = file.stream_position()?;
    let body_end = verify(&mut file, budget)?;
    file.seek(SeekFrom::Start(body_start))?;
    for (text, what) in [(&identity.rules, "rules"), (&identity.params, "params")] {
        if number(&mut file)? != text.len() as u64 || !matches(&mut file, text)? {
            return unfit(&format!("is a checkpoint for other {what}"));
        }
    }
    let (width, count) = (number(&mut file)?, number(&mut file)?);
    if width.checked_mul(count) != body_end.checked_sub(file.stream_position()?) {
        return Err(damaged());
    }
    let count = saturating_usize(count);
    match width {
        1 => read_row::<u8>(&mut file, filler, count, budget),
        2 => read_row::<u16>(&mut file, filler, count, budget),
        4 => read_row::<u32>(&mut file, filler, count, budget),
        8 => read_row::<u64>(&mut file, filler, count, budget),
        _ => Err(damaged()),
    }
}

/// Tests the checksum, and gives where it starts.
fn verify(file: &mut File, budget: &Budget) -> Result<u64, Refusal> {
    let end = file.metadata()?.len().saturating_sub(NUMBER_BYTES as u64);
    file.rewind()?;
    let (mut checksum, mut buffer, mut left) = (Hasher::new(), vec![0; CHUNK], end);
    while left > 0 {
        let bytes = &mut buffer[..left.min(CHUNK as u64) as usize];
        file.read_exact(bytes)?;
        checksum.update(bytes);
        budget.tick(bytes.len() as u64 / 64)?;
        left -= bytes.len() as u64;
    }
    if number(file)? == u64::from(checksum.finalize()) { Ok(end) } else { Err(damaged()) }
}

fn read_row<W: Width>(
    file: &mut File,
    filler: usize,
    count: usize,
    budget: &Budget,
) -> Result<Values, Refusal> {
    let mut row = MeteredVec::filled(count.saturating_add(filler), W::default(), budget)?;
    let mut buffer = vec![0; CHUNK * size_of::<W>()];
    for chunk in row[filler..].chunks_mut(CHUNK) {
        let bytes = &mut buffer[..size_of_val(chunk)];
        file.read_exact(bytes)?;
        budget.tick(chunk.len() as u64 / 16)?;
        for (value, stored) in chunk.iter_mut().zip(bytes.chunks_exact(size_of::<W>())) {
            let mut wide = [0; NUMBER_BYTES];
            wide[..size_of::<W>()].copy_from_slice(stored);
            *value = W::narrow(u64::from_le_bytes(wide)).expect("it has no more bytes than fit");
        }
    }
    Ok(W::wrap(row))
}

fn number(file: &mut File) -> io::Result<u64> {
    let mut bytes = [0; NUMBER_BYTES];
    file.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

/// Whether the file goes on with `expected`.
fn matches(file: &mut File, expected: &[u8]) -> io::Result<bool> {
    let mut found = Vec::new();
    for chunk in expected.chunks(CHUNK) {
        found.clear();
        Read::take(&mut *file, chunk.len() as u64).read_to_end(&mut found)?;
        if found != chunk {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::program::Symbols;

    fn saved(items: &[u64]) -> (Identity, Vec<u8>) {
        let world = crate::testing::solver("param S = {1, 3}\ntake-from-set S").analysis.world;
        let identity = Identity::of(&world, Symbols::MAIN).unwrap();
        let (mut values, mut bytes) = (Values::default(), Vec::new());
        items.iter().for_each(|&item| values.push(item, world.budget()).unwrap());
        write(&mut bytes, &identity, &values, 0).unwrap();
        (identity, bytes)
    }

    fn loaded(bytes: &[u8], identity: &Identity) -> Option<Vec<u64>> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        let values = read(file.path(), identity, 0, &Budget::default()).ok()?;
        Some((0..values.len()).map(|at| values.at(at)).collect())
    }

    #[test]
    fn values_of_every_width_come_back() {
        for largest in [255, 65_535, 1 << 20, u64::MAX] {
            let items: Vec<u64> = (0..70_000).map(|at| largest - at % 200).collect();
            let (identity, bytes) = saved(&items);
            assert_eq!(loaded(&bytes, &identity), Some(items));
        }
    }

    #[test]
    fn any_changed_missing_or_added_byte_is_noticed() {
        let (identity, bytes) = saved(&[0, 1, 0, 1, 300]);
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 0x10;
            assert_eq!(loaded(&changed, &identity), None, "byte {at}");
            assert_eq!(loaded(&bytes[..at], &identity), None, "{at} bytes");
        }
        assert_eq!(loaded(&[&bytes[..], &[0]].concat(), &identity), None);
    }

    #[test]
    fn params_are_written_as_in_the_first_format() {
        for (value, written) in [
            ("1..3", "[1, 2, 3]"),
            ("{3, 2, 1}", "[1, 2, 3]"),
            ("1..1e9", "1..1000000000"),
            ("[k for k in 1..1000]", "1..1000"),
            ("[[1], [true]]", "[[1], [true]]"),
            ("squares union powers(3) except {4}", "((squares union powers(3)) except [4])"),
            ("{k * M for k in 1..}", "{k * M for k in 1..} over (1..) with [2]"),
        ] {
            let rules = format!("let M = 2; param S = {value}; take-any");
            let identity =
                Identity::of(&crate::testing::solver(&rules).analysis.world, Symbols::MAIN);
            assert_eq!(str::from_utf8(&identity.unwrap().params), Ok(&*format!("S = {written}\n")));
        }
    }

    #[test]
    fn the_first_format_is_still_read() {
        let (identity, bytes) = saved(&[0, 1]);
        let mut expected = b"grundy checkpoint\n\x01\0\0\0\0\0\0\0".to_vec();
        expected.extend(b"\x25\0\0\0\0\0\0\0game 0\nparam S={1,3}\ntake-from-set S\n");
        expected.extend(b"\x0b\0\0\0\0\0\0\0S = [1, 3]\n");
        expected.extend(b"\x01\0\0\0\0\0\0\0\x02\0\0\0\0\0\0\0\0\x01");
        expected.extend(u64::from(crc32fast::hash(&expected)).to_le_bytes());
        assert_eq!((loaded(&expected, &identity), bytes), (Some(vec![0, 1]), expected));
    }
}
