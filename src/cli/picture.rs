//! Saves pictures. A PNG is the SVG rendered.

use std::path::Path;

use grundy::report::Picture;
use grundy::{Game, Solver};

use crate::args::GameArgs;
use crate::failure::{Failure, Result};
use crate::files;
use crate::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Svg,
    #[cfg(feature = "png")]
    Png,
}

impl Format {
    /// By the file's ending. The error offers `endings`.
    pub fn of(path: &Path, endings: &str) -> Result<Self> {
        match ending(path).as_str() {
            "svg" => Ok(Self::Svg),
            #[cfg(feature = "png")]
            "png" => Ok(Self::Png),
            #[cfg(not(feature = "png"))]
            "png" => Err(Failure::invalid("this grundy was built without the `png` feature")
                .help("write an .svg file, or build it with `--features png`")),
            _ => Err(Failure::invalid(format!("cannot tell the format of {}", path.display()))
                .help(format!("end its name in {endings}"))),
        }
    }

    /// The side of a heat map's smallest cell. Only in an SVG does each cell cost bytes.
    pub fn finest_cell(self) -> f64 {
        if self == Self::Svg { 2.0 } else { 1.0 }
    }

    #[cfg_attr(not(feature = "png"), expect(unused_variables))]
    pub fn save(self, picture: &Picture, path: &Path, session: &Session) -> Result {
        match self {
            Self::Svg => files::write_atomically(path, picture.svg.as_bytes()),
            #[cfg(feature = "png")]
            Self::Png => {
                let rendered = crate::png::render(picture)?;
                files::write_atomically(path, &rendered.bytes)?;
                if let Some(warning) = rendered.warning().filter(|_| !session.shared.quiet) {
                    session.remark("warning", &warning);
                }
                Ok(())
            }
        }
    }
}

/// In lower case, without its dot.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The game's name and the params given. Rules typed on the command line have no name of their
/// own, so they stand for themselves.
pub fn title(args: &GameArgs, game: &Game, solver: &Solver) -> String {
    let is_nameless = game.source() == args.source && solver.game_name() == "rules";
    let name = if is_nameless { &args.source } else { solver.game_name() };
    let parts = std::iter::once(name).chain(args.setup.params.iter().map(String::as_str));
    let spaced = parts.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
    spaced.collect::<Vec<_>>().join(", ")
}
