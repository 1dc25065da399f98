//! Parsers for the values that people type.

use std::collections::BTreeSet;

pub type Axes = Vec<(String, f32)>;

/// Rounded to four places, so that 40% and 0.4 are one number and sweeps have short file names.
pub fn tidy(share: f64) -> f64 {
    (share * 1e4).round() / 1e4 + 0.0
}

/// λ as `0.4` or `40%`.
pub fn share(text: &str) -> Result<f64, String> {
    let number = |text: &str| match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok().map(|percent| percent / 100.0),
        None => text.trim().parse().ok(),
    };
    let valid = |text: &str| number(text).filter(|share| (0.0..=1.0).contains(share)).map(tidy);
    valid(text).ok_or_else(|| {
        let as_percent = || valid(&format!("{text}%")).filter(|share| *share >= 0.02);
        let meant = valid(&text.replace(',', ".")).or_else(as_percent);
        let advice = meant.map_or(String::new(), |meant| format!("; did you mean {meant}?"));
        format!("lambda is a share from 0 to 1, such as 0.4 or 40%{advice}")
    })
}

/// Plain text, or a list such as `U+20-7E,U+20AC` in which text may stand too.
pub fn characters(text: &str) -> Result<BTreeSet<char>, String> {
    fn code_points(word: &str) -> Option<&str> {
        word.strip_prefix("U+").or(word.strip_prefix("u+")).filter(|rest| !rest.is_empty())
    }
    let words = || text.split([',', ' ']);
    if !words().any(|word| code_points(word).is_some()) {
        return Ok(text.chars().collect());
    }
    let mut found = BTreeSet::new();
    for word in words() {
        let Some(range) = code_points(word) else {
            found.extend(word.chars());
            continue;
        };
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let read = |hex: &str| char::from_u32(u32::from_str_radix(code_points(hex).unwrap_or(hex), 16).ok()?);
        match read(first).zip(read(last)) {
            Some((first, last)) if first <= last => found.extend(first..=last),
            _ => return Err(format!("{word} is not a character or a rising range such as U+20-7E")),
        }
    }
    Ok(found)
}

/// Settings such as `wght=700,wdth=80`.
pub fn axes(text: &str) -> Result<Axes, String> {
    let setting = |part: &str| {
        part.split_once('=').and_then(|(tag, value)| Some((tag.trim().into(), value.trim().parse().ok()?)))
    };
    text.split(',')
        .map(|part| setting(part).ok_or_else(|| format!("{part:?} is not a setting such as wght=700")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_a_fraction_or_a_percentage() {
        assert_eq!([share("0.4"), share("40%"), share(" 40 % ")], [Ok(0.4), Ok(0.4), Ok(0.4)]);
        for mistake in ["40", "0,4"] {
            assert!(share(mistake).unwrap_err().ends_with("did you mean 0.4?"));
        }
        for nonsense in ["-0.1", "1.5", "nan", "101%", ""] {
            assert!(!share(nonsense).unwrap_err().contains("did you mean"));
        }
    }

    #[test]
    fn characters_are_text_or_ranges() {
        let read = |text| characters(text).map(String::from_iter);
        assert_eq!(read("b,a-U+"), Ok("+,-Uab".into()));
        assert_eq!(read("U+41-43, u+0078-U+0079,é"), Ok("ABCxyé".into()));
        assert!(read("U+43-41").is_err() && read("U+110000").is_err());
    }
}
