//! What a font's notices say that it is under, and which names they reserve.

use super::Info;

/// Opens the licence of a blend that has a parent in doubt, so that its own blends are in doubt too.
pub const MIXED_TERMS: &str = "This font derives from two others, and the terms of both apply.";
/// Words that make a sentence about the OFL a remark on something else, and no grant.
const QUALIFIERS: [&str; 12] = [
    "not",
    "based",
    "derived",
    "derives",
    "portions",
    "parts",
    "includes",
    "contains",
    "original",
    "originally",
    "formerly",
    "unlike",
];
const RESERVED: &str = "with reserved font name";
const QUOTES: [char; 9] = ['"', '\'', '“', '”', '‘', '’', '<', '>', '`'];

impl Info {
    /// Whether the font is put under the SIL Open Font License. Its licence decides, unless that states no terms.
    pub fn is_ofl(&self) -> bool {
        let states_no_terms = self.licence.is_empty() || self.licence.to_lowercase().contains(RESERVED);
        let elsewhere =
            || states_no_terms && grants_ofl(&self.licence_url).or(grants_ofl(&self.copyright)) == Some(true);
        !self.licence.contains(MIXED_TERMS) && grants_ofl(&self.licence).unwrap_or_else(elsewhere)
    }

    /// The Reserved Font Names that `name` has among its words.
    pub fn reserves(&self, name: &str) -> Vec<String> {
        let parts = name_parts(name);
        let mut found = [reserved_names(&self.copyright), reserved_names(&self.licence)].concat();
        found.retain(|reserved| {
            let wanted = name_parts(reserved).concat();
            (0..parts.len()).any(|first| (first..parts.len()).any(|last| parts[first..=last].concat() == wanted))
        });
        found
    }
}

/// Whether a notice's first mention of the OFL is a grant, if it mentions it at all.
fn grants_ofl(notice: &str) -> Option<bool> {
    let mut is_quoted = false;
    for sentence in notice.to_lowercase().split(". ") {
        let words: Vec<&str> = sentence.split_inclusive(|c: char| !c.is_alphabetic()).collect();
        let bare: Vec<&str> = words.iter().map(|word| word.trim_matches(|c: char| !c.is_alphabetic())).collect();
        for at in 0..words.len() {
            if bare[at] == "ofl" || !bare[at].is_empty() && bare[at..].concat().starts_with("openfontlicen") {
                return Some(!is_quoted && !bare[..at].iter().any(|word| QUALIFIERS.contains(word)));
            }
            is_quoted ^= words[at].ends_with(['"', '“', '”']);
        }
    }
    None
}

/// The names after each "with Reserved Font Name", quoted or not, up to the end of the sentence.
fn reserved_names(notice: &str) -> Vec<String> {
    let lower = notice.to_ascii_lowercase();
    let lists = lower.match_indices(RESERVED).map(|(at, _)| {
        let list = notice[at + RESERVED.len()..].trim_start_matches("(s)").trim_start_matches(['s', ':']);
        [". ", " This ", " Copyright", " Licen"].iter().fold(list, |list, end| list.split(end).next().unwrap_or(list))
    });
    let names = lists.flat_map(|list| list.split(" and ")).flat_map(|part| part.split(QUOTES));
    let names = names.flat_map(|part| part.split(',')).map(|name| name.trim_matches([' ', '.']));
    names.filter(|name| name.contains(char::is_alphabetic)).map(Into::into).collect()
}

/// A name's words in lowercase, where a capital after a small letter starts one too.
fn name_parts(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let joins = |a: &char, b: &char| a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase());
    let parts = characters.chunk_by(joins).filter(|part| part[0].is_alphanumeric());
    parts.map(|part| String::from_iter(part).to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_notice_of_the_fonts_own_terms_is_a_grant() {
        let grants =
            ["SIL openfont License", "https://opensource.org/licenses/OFL-1.1", "Under the Open Font Licence."];
        assert_eq!(grants.map(grants_ofl), [Some(true); 3]);
        let remarks = [
            "Portions are under the OFL. See http://scripts.sil.org/OFL",
            "For one desktop. Its model said: \"Copyright Ann. Licensed under the SIL Open Font License.\"",
            "This licence is based on the SIL Open Font License",
        ];
        assert_eq!(remarks.map(grants_ofl), [Some(false); 3]);
        assert_eq!(grants_ofl("Do not open font files of Roflcopter"), None);
    }

    #[test]
    fn reserved_names_are_found_however_they_are_set_off() {
        let notice = "Ann, with Reserved Font Names \"Abril\" and 'Abril Fat’. Bo, with Reserved Font Name Pine Tree.";
        assert_eq!(reserved_names(notice), ["Abril", "Abril Fat", "Pine Tree"]);
    }
}
