//! `games/` is embedded in the library, so a change there must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
