//! Format 1 holds the report of `run` as the first release worded it. This picks out its facts.

use super::Snapshot;

pub fn read<'a>(mut lines: impl Iterator<Item = &'a str> + Clone, snapshot: &mut Snapshot) {
    let is_misere = lines.next().is_some_and(|title| title.ends_with(" (misère play)"));
    snapshot.add("play", if is_misere { "misere" } else { "normal" });
    let body = lines.skip_while(|headline| !headline.is_empty());
    let starts = body.clone().filter_map(|line| line.strip_prefix("Start ")?.rsplit_once(": "));
    if let Some((position, verdict)) = starts.last() {
        let value =
            verdict.split_once("(value ").and_then(|(_, rest)| rest.split([' ', ')']).next());
        let words = [("first", "N"), ("second", "P"), ("draw", "D")];
        let outcome = words.into_iter().find(|(word, _)| verdict.contains(word));
        let value = value.or(outcome.map(|(_, letter)| letter)).unwrap_or_default();
        snapshot.add(format!("start {position}"), value.trim_end_matches(','));
    }
    let table = body.skip(1).skip_while(|line| !line.ends_with("Grundy values")).skip(1);
    read_table(table.take_while(|line| !line.starts_with("Losing positions:")), snapshot);
}

/// Rows of heaps, panels of grids under their outer coordinates, or a list of vertices.
fn read_table<'a>(lines: impl Iterator<Item = &'a str>, snapshot: &mut Snapshot) {
    let (mut outer, mut first_column, mut cell_width) = (String::new(), "", 0);
    for line in lines {
        let Some((label, cells)) = line.rsplit_once('|') else {
            let fixed = line.split(", ").filter_map(|one| one.split_once(" = "));
            outer = fixed.map(|(_, at)| format!("{at}, ")).collect();
            continue;
        };
        let (label, first) = (label.trim(), cells.split_whitespace().next().unwrap_or_default());
        if first == "+0" || label.contains(" \\ ") && !label.starts_with('"') {
            (first_column, cell_width) =
                (first, cells.len() - cells.trim_start().len() + first.len());
        } else if cell_width == 0 {
            snapshot.add(format!("state {label}"), first);
        } else {
            let number = |text: &str| text.parse::<i64>().map_or(0, i128::from);
            // Cells go by their place, since one is blank where there is no state.
            for (offset, cell) in (0..).zip(cells.chars().collect::<Vec<_>>().chunks(cell_width)) {
                let subject = match first_column {
                    "+0" => format!("state {}", number(label) + offset),
                    _ => format!("state ({outer}{label}, {})", number(first_column) + offset),
                };
                if let value @ [_, ..] = &cell[cell.iter().take_while(|&&c| c == ' ').count()..] {
                    snapshot.add(subject, &String::from_iter(value));
                }
            }
        }
    }
}

/// Of a long `start`, only the first components are there, and then "and 5 more".
pub fn abbreviates(short: &str, full: &str) -> bool {
    let shown = short.strip_suffix(" more").map(|rest| rest.trim_end_matches(char::is_numeric));
    shown.is_some_and(|shown| full.starts_with(shown))
}
