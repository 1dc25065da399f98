//! Parsers for the values that people type.

pub type Axes = Vec<(String, f32)>;

/// Settings such as `wght=700,wdth=80`.
pub fn axes(text: &str) -> Result<Axes, String> {
    let setting = |part: &str| {
        part.split_once('=').and_then(|(tag, value)| Some((tag.trim().into(), value.trim().parse().ok()?)))
    };
    text.split(',')
        .map(|part| setting(part).ok_or_else(|| format!("{part:?} is not a setting such as wght=700")))
        .collect()
}
