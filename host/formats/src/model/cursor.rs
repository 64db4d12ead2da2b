//! Reads a model's parts one after another, and names the one that is wrong.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Cycle, ModelError};
use crate::image::{Indexed, MAX_SIDE};
use crate::record::Record;

/// More frames, skins or members of a group than any real model has.
pub(super) const MAX_COUNT: usize = 65535;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

pub(super) fn fault(field: &'static str, problem: impl std::fmt::Display) -> ModelError {
    ModelError::Field { field, problem: problem.to_string() }
}

impl<'a> Cursor<'a> {
    /// After the four bytes that name the format.
    pub(super) fn past_version(file: &'a [u8], version: usize) -> Result<Self, ModelError> {
        let mut cursor = Self(&file[4..]);
        cursor.number("the version", version..=version)?;
        Ok(cursor)
    }

    pub(super) fn take(&mut self, field: &'static str, count: usize, size: usize) -> Result<&'a [u8], ModelError> {
        self.0.split_off(..count.saturating_mul(size)).ok_or_else(|| fault(field, "would pass the end of the file"))
    }

    pub(super) fn records(
        &mut self,
        field: &'static str,
        count: usize,
        size: usize,
    ) -> Result<impl Iterator<Item = Record<'a>> + use<'a>, ModelError> {
        Ok(self.take(field, count, size)?.chunks_exact(size).map(Record))
    }

    pub(super) fn int(&mut self, field: &'static str) -> Result<i32, ModelError> {
        Ok(Record(self.take(field, 1, 4)?).i32())
    }

    pub(super) fn number(&mut self, field: &'static str, allowed: RangeInclusive<usize>) -> Result<usize, ModelError> {
        let (value, least, most) = (self.int(field)?, *allowed.start(), *allowed.end());
        let expected = if least == most { least.to_string() } else { format!("from {least} to {most}") };
        usize::try_from(value)
            .ok()
            .filter(|value| allowed.contains(value))
            .ok_or_else(|| fault(field, format_args!("is {value}, not {expected}")))
    }

    pub(super) fn point(&mut self, field: &'static str) -> Result<Vec3, ModelError> {
        let point = Record(self.take(field, 3, 4)?).vec3();
        point
            .abs()
            .cmplt(Vec3::splat(1e9))
            .all()
            .then_some(point)
            .ok_or_else(|| fault(field, format_args!("is {point}")))
    }

    pub(super) fn size(&mut self) -> Result<[usize; 2], ModelError> {
        Ok([self.number("an image's width", 1..=MAX_SIDE)?, self.number("an image's height", 1..=MAX_SIDE)?])
    }

    pub(super) fn image(&mut self, [width, height]: [usize; 2]) -> Result<Indexed<'a>, ModelError> {
        Ok(Indexed { width, height, indexes: self.take("an image", width, height)? })
    }

    /// The start of a frame or a skin, which is one or a group. `gap` bytes lie between a group's count and its times.
    pub(super) fn cycle(&mut self, first: usize, gap: usize) -> Result<Cycle, ModelError> {
        if self.int("the kind of a frame or skin")? == 0 {
            return Ok(Cycle::single(first));
        }
        let count = self.number("the size of a group", 1..=MAX_COUNT)?;
        self.take("a group's bounds", gap, 1)?;
        let ends: Vec<f32> = self.records("a group's times", count, 4)?.map(|mut time| time.f32()).collect();
        // Some exporters write each one's length instead.
        let rises = ends.iter().all(|end| end.is_normal() && *end > 0.0) && ends.is_sorted_by(|one, next| one < next);
        let step = Some(ends[0]).filter(|step| (0.001..1000.0).contains(step)).unwrap_or(0.1);
        Ok(Cycle { first, ends: if rises { ends } else { (1..=count).map(|member| member as f32 * step).collect() } })
    }
}
