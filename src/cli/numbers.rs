//! Numbers in flags, which may be written as in the language.

use std::num::NonZeroUsize;
use std::time::Duration;

pub fn natural(text: &str) -> Result<u64, String> {
    let value = grundy::parse_integer(text.trim()).map_err(|error| match text.contains('.') {
        true => "write an integer with no point, as in `15e5` for 1.5 million".to_owned(),
        false => error.diagnostics()[0].message().to_owned(),
    })?;
    Ok(value.unsigned_abs())
}

pub fn count(text: &str) -> Result<usize, String> {
    natural(text).map(|value| usize::try_from(value).unwrap_or(usize::MAX))
}

pub fn positive(text: &str) -> Result<NonZeroUsize, String> {
    NonZeroUsize::new(count(text)?).ok_or_else(|| "it must be at least 1".to_owned())
}

fn fractional(text: &str) -> Option<f64> {
    let value = natural(text).map(|whole| whole as f64).ok().or_else(|| text.trim().parse().ok());
    value.filter(|value| value.is_finite() && *value > 0.0)
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = fractional(text.trim_end_matches('s'))
        .ok_or("expected a positive number of seconds, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Bytes, or binary multiples of them: `200M`, `1.5GiB`.
pub fn size(text: &str) -> Result<u64, String> {
    let upper = text.trim().to_ascii_uppercase();
    let bare = if upper.starts_with("0X") {
        &upper
    } else {
        upper.trim_end_matches('B').trim_end_matches('I')
    };
    let in_units = (1..)
        .zip(['K', 'M', 'G', 'T'])
        .find_map(|(power, unit)| Some((bare.strip_suffix(unit)?, power)));
    let (number, power) = in_units.unwrap_or((bare, 0));
    let number = fractional(number).ok_or("expected a size such as 500M or 8G")?;
    Ok((number * 1024f64.powi(power)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_take_the_usual_forms() {
        assert_eq!(
            ["200M", "200mb", "1.5GiB", "1e6"].map(|text| size(text).unwrap()),
            [200 << 20, 200 << 20, 3 << 29, 1_000_000]
        );
        assert_eq!(
            ["0.5", "1_000"].map(|text| seconds(text).unwrap().as_millis()),
            [500, 1_000_000]
        );
        assert!(size("lots").is_err() && seconds("-1").is_err() && seconds("nan").is_err());
    }
}
