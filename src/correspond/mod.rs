//! Studies a pair: which stretches of two bodies correspond, which are unlike, and which parent leads there.

mod candidate;
mod constructions;
mod form;
mod frame;
mod lead;
mod matching;
mod merge;
mod soundness;
mod template;

pub use candidate::Candidate;
pub use constructions::RELATIVES;
pub use form::{Bodies, Form, Glyphs};
pub use frame::Frame;
pub use lead::{LEAD, switch};
pub use template::{Counterpart, GUIDED, Site, Template};
