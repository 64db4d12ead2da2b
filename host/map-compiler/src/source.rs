//! The text of a map: entities, with brushes in three notations and patches.

use glam::{DVec2, DVec3, DVec4};
use temblor_formats::bsp::MAX_PATCH_SIDE;
use temblor_text::{BStr, BString, ByteSlice, Tokens, number, plain_text};

use crate::Fault;
use crate::geometry::WORLD_LIMIT;

const MAX_ENTITIES: usize = 1 << 14;
const MAX_KEYS: usize = 256;
/// With patches. Quake III loads half as many.
const MAX_BRUSHES: usize = 1 << 16;
const MAX_SIDES: usize = 256;

#[derive(Clone, Default)]
pub(crate) struct Entity {
    pub(crate) line: usize,
    pub(crate) keys: Vec<(BString, BString)>,
    pub(crate) brushes: Vec<Brush>,
    pub(crate) patches: Vec<Patch>,
}

#[derive(Clone)]
pub(crate) struct Brush {
    pub(crate) line: usize,
    pub(crate) faces: Vec<Face>,
}

#[derive(Clone)]
pub(crate) struct Face {
    pub(crate) points: [DVec3; 3],
    pub(crate) material: BString,
    pub(crate) mapping: Mapping,
    /// Only the bit for detail means anything.
    pub(crate) contents: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Mapping {
    /// Along the nearest axis. The shift is in texels, the turn in degrees, and the scale in units for a texel.
    Standard { shift: DVec2, turn: f64, scale: DVec2 },
    /// Valve 220: an axis and a shift for each coordinate.
    Axes { axes: [DVec4; 2], scale: DVec2 },
    /// `brushDef`: two rows that take a place in the face's plane to one in the image.
    Matrix([DVec3; 2]),
}

#[derive(Clone)]
pub(crate) struct Patch {
    pub(crate) line: usize,
    pub(crate) material: BString,
    pub(crate) width: usize,
    /// Row by row, each with its place in the image.
    pub(crate) points: Vec<(DVec3, DVec2)>,
}

impl Entity {
    pub(crate) fn get(&self, key: &str) -> Option<&BStr> {
        self.keys.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key.as_bytes())).map(|(_, value)| value.as_bstr())
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<BString>) {
        self.keys.retain(|(own, _)| !own.eq_ignore_ascii_case(key.as_bytes()));
        self.keys.push((key.into(), value.into()));
    }

    pub(crate) fn class(&self) -> &BStr {
        self.get("classname").unwrap_or_default()
    }

    /// Whether it is of a class, in any case.
    pub(crate) fn is(&self, class: &str) -> bool {
        self.class().eq_ignore_ascii_case(class.as_bytes())
    }

    /// The first of these keys that it has.
    pub(crate) fn number(&self, keys: &[&str]) -> Option<f32> {
        keys.iter().find_map(|key| self.get(key)).map(number::float).filter(|number| number.is_finite())
    }

    pub(crate) fn vector(&self, key: &str) -> Option<DVec3> {
        self.get(key)
            .map(|value| glam::Vec3::from(number::floats(value)).as_dvec3())
            .filter(|vector| vector.abs().cmple(DVec3::splat(WORLD_LIMIT)).all())
    }

    /// Pitch, yaw and roll.
    pub(crate) fn angles(&self) -> glam::Vec3 {
        self.vector("angles").map_or(glam::Vec3::Y * self.number(&["angle"]).unwrap_or(0.0), |angles| angles.as_vec3())
    }
}

impl Mapping {
    /// The rows that take a point, with a 1 appended, to a place in an image of this size.
    pub(crate) fn rows(self, normal: DVec3, size: DVec2) -> [DVec4; 2] {
        let scaled = |axes: [DVec4; 2], scale: DVec2| {
            [0, 1].map(|at| {
                (axes[at].truncate() / if scale[at] == 0.0 { 1.0 } else { scale[at] }).extend(axes[at].w) / size[at]
            })
        };
        match self {
            Self::Axes { axes, scale } => scaled(axes, scale),
            Self::Standard { shift, turn, scale } => {
                // On a tie, floors win over walls.
                let (across, down) = match (normal.abs() + DVec3::new(1e-4, 0.0, 2e-4)).max_position() {
                    0 => (DVec3::Y, DVec3::Z),
                    1 => (DVec3::X, DVec3::Z),
                    _ => (DVec3::X, DVec3::Y),
                };
                let (sin, cos) = turn.to_radians().sin_cos();
                scaled(
                    [(across * cos + down * sin).extend(shift.x), (across * sin - down * cos).extend(shift.y)],
                    scale,
                )
            }
            Self::Matrix(rows) => {
                let across = Some(DVec3::Z.cross(normal))
                    .filter(|across| across.length() > 1e-6)
                    .map_or(DVec3::Y, DVec3::normalize);
                rows.map(|row| (across * row.x + across.cross(normal) * row.y).extend(row.z))
            }
        }
    }
}

pub(crate) fn parse(text: &[u8]) -> Result<Vec<Entity>, Fault> {
    let text: Vec<u8> = plain_text(text).lines_with_terminator().flat_map(without_inner_quotes).collect();
    if let Some(nul) = text.find_byte(0).filter(|&at| text[at..].iter().any(u8::is_ascii_graphic)) {
        return Err(Fault::at(
            1 + text[..nul].find_iter("\n").count(),
            "there is a NUL byte, so this is not a map's text",
        ));
    }
    let (mut reader, mut entities, mut brushes) = (Reader::new(&text), Vec::new(), 0);
    while reader.peek().is_some() {
        let entity = reader.entity()?;
        brushes += entity.brushes.len() + entity.patches.len();
        if entities.len() == MAX_ENTITIES || brushes > MAX_BRUSHES {
            let problem = format!("a map may have only {MAX_ENTITIES} entities, and {MAX_BRUSHES} brushes and patches");
            return Err(Fault::at(entity.line, problem));
        }
        entities.push(entity);
    }
    match entities.first() {
        Some(first) if first.is("worldspawn") => Ok(entities),
        first => Err(Fault::at(first.map_or(1, |first| first.line), "a map begins with the entity worldspawn")),
    }
}

/// TrenchBroom escapes a quote in a value. A compiled map can hold none, so it becomes an apostrophe.
fn without_inner_quotes(line: &[u8]) -> Vec<u8> {
    let (pair, end) = line.split_at(line.rfind_byte(b'"').unwrap_or(0));
    let mended = pair.replace("\\\"", "'");
    if mended.find_iter("\"").count() == 3 { [&mended, end].concat() } else { line.to_vec() }
}

struct Reader<'a> {
    /// Each with its line, the next one last.
    words: Vec<(&'a BStr, usize)>,
    /// Of the word that was taken last.
    line: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a [u8]) -> Self {
        let (mut tokens, mut line, mut counted) = (Tokens::with_any_letters(text), 1, 0);
        let mut words: Vec<_> = std::iter::from_fn(|| {
            let word = tokens.next()?;
            line += text[std::mem::replace(&mut counted, tokens.offset())..tokens.offset()].find_iter("\n").count();
            Some((word, line))
        })
        .collect();
        words.reverse();
        Self { words, line: 1 }
    }

    fn peek(&self) -> Option<&'a BStr> {
        self.words.last().map(|&(word, _)| word)
    }

    fn word(&mut self) -> Result<&'a BStr, Fault> {
        let (word, line) =
            self.words.pop().ok_or_else(|| Fault::at(self.line, "the file ends before its last brace is closed"))?;
        self.line = line;
        Ok(word)
    }

    fn takes(&mut self, wanted: &str) -> bool {
        self.peek().is_some_and(|word| word.eq_ignore_ascii_case(wanted.as_bytes())) && self.word().is_ok()
    }

    fn expect(&mut self, wanted: &str) -> Result<(), Fault> {
        match self.word()? {
            word if word == wanted => Ok(()),
            word => Err(Fault::at(self.line, format!("expected {wanted}, and found {word:?}"))),
        }
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Fault> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            let word = self.word()?;
            let parsed =
                word.to_str().ok().and_then(|word| word.parse().ok()).filter(|number: &f64| number.abs() < 1e12);
            *number = parsed.ok_or_else(|| Fault::at(self.line, format!("expected a number, and found {word:?}")))?;
        }
        Ok(numbers)
    }

    fn between<T>(
        &mut self,
        [open, close]: [&str; 2],
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.expect(open)?;
        let inside = read(self)?;
        self.expect(close).map(|()| inside)
    }

    fn group<const N: usize>(&mut self) -> Result<[f64; N], Fault> {
        self.between(["(", ")"], Self::numbers)
    }

    fn entity(&mut self) -> Result<Entity, Fault> {
        self.expect("{")?;
        let mut entity = Entity { line: self.line, ..Entity::default() };
        while !self.takes("}") {
            if !self.takes("{") {
                let key = self.word()?;
                if self.words.last().is_some_and(|&(_, line)| line != self.line) {
                    return Err(Fault::at(self.line, format!("the key {key:?} has no value on its line")));
                }
                if entity.keys.len() == MAX_KEYS {
                    return Err(Fault::at(self.line, format!("this entity has over {MAX_KEYS} keys")));
                }
                entity.keys.push((key.into(), self.word()?.into()));
                continue;
            }
            let line = self.line;
            if self.takes("patchDef2") {
                entity.patches.push(self.between(["{", "}"], |reader| reader.patch(line))?);
            } else if self.takes("brushDef") {
                entity.brushes.push(self.between(["{", "}"], |reader| reader.brush(line))?);
            } else if let Some(kind) = self.peek().filter(|word| word.to_ascii_lowercase().contains_str("def")) {
                return Err(Fault::at(line, format!("{kind} is another game's: save the map for Quake III")));
            } else {
                entity.brushes.push(self.brush(line)?);
            }
            self.expect("}")?;
        }
        Ok(entity)
    }

    fn brush(&mut self, line: usize) -> Result<Brush, Fault> {
        let mut faces = Vec::new();
        while self.peek().is_some_and(|word| word == "(") {
            faces.push(self.face()?);
        }
        if faces.len() > MAX_SIDES {
            Err(Fault::at(line, format!("this brush has over {MAX_SIDES} faces")))
        } else {
            Ok(Brush { line, faces })
        }
    }

    fn face(&mut self) -> Result<Face, Fault> {
        let points = [self.group()?, self.group()?, self.group()?].map(DVec3::from);
        let is_matrix = self.peek().is_some_and(|word| word == "(");
        let matrix =
            is_matrix.then(|| self.between(["(", ")"], |reader| Ok([reader.group()?, reader.group()?]))).transpose()?;
        let material = self.word()?.into();
        let mapping = match matrix {
            Some(rows) => Mapping::Matrix(rows.map(DVec3::from)),
            None if self.peek().is_some_and(|word| word == "[") => {
                let axes = [self.between(["[", "]"], Self::numbers)?, self.between(["[", "]"], Self::numbers)?]
                    .map(DVec4::from);
                let [_turn, scale @ ..] = self.numbers::<3>()?;
                Mapping::Axes { axes, scale: scale.into() }
            }
            None => {
                let [across, down, turn, scale @ ..] = self.numbers::<5>()?;
                Mapping::Standard { shift: DVec2::new(across, down), turn, scale: scale.into() }
            }
        };
        let has_flags = self.peek().is_some_and(|word| word != "(" && word != "}");
        let [contents, _surface, _value] = if has_flags { self.numbers()? } else { [0.0; 3] };
        Ok(Face { points, material, mapping, contents: contents as i64 as u32 })
    }

    fn patch(&mut self, line: usize) -> Result<Patch, Fault> {
        let material = self.word()?.into();
        let [width, height, ..] = self.group::<5>()?.map(|number| number as usize);
        if [width, height].iter().any(|side| !(3..=MAX_PATCH_SIDE).contains(side) || side % 2 == 0) {
            return Err(Fault::at(
                self.line,
                format!("a patch's sides are odd numbers from 3 to {MAX_PATCH_SIDE}, not {width} and {height}"),
            ));
        }
        let column = |reader: &mut Self| (0..height).map(|_| reader.group::<5>()).collect::<Result<Vec<_>, _>>();
        let columns: Vec<_> =
            self.between(["(", ")"], |reader| (0..width).map(|_| reader.between(["(", ")"], column)).collect())?;
        let points = (0..width * height)
            .map(|at| columns[at % width][at / width])
            .map(|[x, y, z, s, t]| (DVec3::new(x, y, z), DVec2::new(s, t)));
        Ok(Patch { line, material, width, points: points.collect() })
    }
}
