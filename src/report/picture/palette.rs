//! Colours that colour-blind readers can tell apart. Blue, orange and vermilion are from Okabe and Ito's
//! set, and the ramp darkens steadily, so that it also reads in grey.

pub const INK: &str = "#1f2328";
pub const SOFT_INK: &str = "#57606a";
pub const FAINT_LINE: &str = "#9aa3ad";
pub const GRID: &str = "#e6e9ed";
pub const BAND: &str = "#e3eef7";
pub const WINNING: &str = "#0072b2";
pub const LOSING: &str = "#d55e00";
pub const LOSING_FILL: &str = "#fde3cd";
pub const TAKEN: &str = "#e69f00";
pub const DRAWN: &str = "#57606a";
pub const DRAWN_FILL: &str = "#dcdfe3";

const RAMP: [[u8; 3]; 6] = [
    [0xf6, 0xfa, 0xe4],
    [0xbf, 0xe6, 0xcb],
    [0x6c, 0xc3, 0xce],
    [0x2b, 0x8f, 0xc0],
    [0x1f, 0x54, 0x9e],
    [0x10, 0x1f, 0x54],
];

/// From pale at 0 to dark at 1.
pub fn ramp(share: f64) -> String {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [from, to] = [below, below + 1].map(|stop| f64::from(RAMP[stop][channel]));
        (from + (to - from) * (place - below as f64)).round() as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}
