//! The layout of `grundy table` as text.

use crate::support::grundy;

#[test]
fn rows_are_as_wide_as_the_period() {
    let table = grundy(&["table", "dawson", "0..199"]).ok();
    let rows: Vec<&str> = table.lines().filter_map(|line| Some(line.split_once('|')?.1)).collect();
    assert_eq!(rows[1].split_whitespace().count(), 34, "{table}");
    assert_eq!(rows[3], rows[4], "{table}");
}

#[test]
fn a_wide_grid_is_cut_into_panels() {
    let table = grundy(&["table", "wythoff", "0..1", "0..99"]).ok();
    assert!(table.lines().all(|line| line.len() <= 100), "{table}");
    let first_rows = table.lines().filter_map(|line| line.strip_prefix("    0 |"));
    let values =
        first_rows.flat_map(str::split_whitespace).map(|value| value.parse::<u32>().unwrap());
    assert!(values.eq(0..100), "{table}");
}

#[test]
fn chinese_names_keep_columns_aligned() {
    let grid = "game g(行, 列 in 0..行) { move to (行, 列 - 1) }";
    assert_eq!(
        grundy(&["table", grid, "0..1", "0..1"]).ok(),
        "行 \\ 列 | 0 1\n      0 | 0\n      1 | 0 1\n"
    );
    assert_eq!(grundy(&["table", "graph g { 起点 -> a }"]).ok(), "a    | 0\n起点 | 1\n");
}

#[test]
fn losing_positions_are_highlighted() {
    let table = grundy(&["table", "take-from-set {1, 2}", "0..8", "--color", "always"]).ok();
    assert_eq!(table.matches("\x1b[33m").count(), 3, "{table}");
}

#[test]
fn one_row_or_column_of_a_grid_is_a_b_file() {
    let bfile = |args: &[&str]| grundy(&[&["table", "--format", "bfile"], args].concat());
    assert_eq!(bfile(&["wythoff", "2", "1..3"]).ok(), "1 0\n2 1\n3 5\n");
    assert_eq!(bfile(&["wythoff", "4..6", "3", "--losing"]).ok(), "1 5\n");
    let triangle = "game t(a, b in 0..a) { move to (a, b - 1) }";
    assert_eq!(bfile(&[triangle, "0..3", "2"]).ok(), "2 0\n3 0\n");
    assert!(bfile(&["wythoff", "0..1", "0..1"]).refused(2).contains("one coordinate varies"));
}
