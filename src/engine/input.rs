//! The tensors that go into a model.

use std::borrow::Cow;

/// One input of a model for a batch of glyphs.
pub struct Input<'a> {
    pub name: &'static str,
    /// The dimensions after the batch.
    pub shape: &'static [usize],
    pub values: Values<'a>,
}

pub enum Values<'a> {
    Floats(Cow<'a, [f32]>),
    Classes(Cow<'a, [i32]>),
}

impl<'a> Input<'a> {
    pub fn floats(name: &'static str, shape: &'static [usize], values: &'a [f32]) -> Self {
        Self { name, shape, values: Values::Floats(values.into()) }
    }

    pub fn classes(values: &'a [i32]) -> Self {
        Self { name: "class", shape: &[], values: Values::Classes(values.into()) }
    }

    /// Exactly `batch` glyphs from `start` on, filled up with zeros.
    pub(super) fn slice(&self, start: usize, batch: usize) -> Input<'_> {
        fn padded<T: Copy + Default>(values: &[T], start: usize, length: usize) -> Cow<'_, [T]> {
            let rest = &values[start..];
            rest.get(..length)
                .map_or_else(|| [rest, &vec![T::default(); length - rest.len()]].concat().into(), Cow::from)
        }
        let size: usize = self.shape.iter().product();
        let values = match &self.values {
            Values::Floats(values) => Values::Floats(padded(values, start * size, batch * size)),
            Values::Classes(values) => Values::Classes(padded(values, start * size, batch * size)),
        };
        Input { name: self.name, shape: self.shape, values }
    }

    /// One input's glyphs, followed by those of others for the same model.
    pub(super) fn joined<'b>(first: &Input, others: impl IntoIterator<Item = &'b Input<'b>>) -> Input<'static> {
        let mut values = match &first.values {
            Values::Floats(values) => Values::Floats(values.to_vec().into()),
            Values::Classes(values) => Values::Classes(values.to_vec().into()),
        };
        for other in others {
            match (&mut values, &other.values) {
                (Values::Floats(all), Values::Floats(more)) => all.to_mut().extend_from_slice(more),
                (Values::Classes(all), Values::Classes(more)) => all.to_mut().extend_from_slice(more),
                _ => unreachable!("a model's input has one type"),
            }
        }
        Input { name: first.name, shape: first.shape, values }
    }

    pub(super) fn dimensions(&self, batch: usize) -> Vec<usize> {
        [&[batch], self.shape].concat()
    }
}
