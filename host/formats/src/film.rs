//! RoQ films.
//!
//! A picture is cut into squares of 16 pixels, and those into four blocks. Each block is kept, moved from the picture
//! before, painted from a code book, or cut into four again.

use std::ops::Range;

use temblor_renderer::Rgba;

use crate::image::Picture;
use crate::record::Record;

const SIGNATURE: [u8; 6] = [0x84, 0x10, 0xff, 0xff, 0xff, 0xff];
const HEADER_SIZE: usize = 8;
const INFO: u16 = 0x1001;
const CODE_BOOK: u16 = 0x1002;
const PICTURE: u16 = 0x1011;
const MONO: u16 = 0x1020;
const STEREO: u16 = 0x1021;
/// Frames a second of every film's sound.
pub(crate) const SOUND_RATE: u32 = 22_050;
const SQUARE: usize = 16;
const MAX_SIDE: usize = 2048;
const USUAL_RATE: u16 = 30;
const BLACK: Rgba = [0, 0, 0, 255];
/// Left to right, then down: the order of every four in the format.
const QUARTERS: [[usize; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

/// Why a film was refused, or cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum FilmError {
    #[error("it is not a RoQ film")]
    Signature,
    #[error("the chunk at byte {0} is cut short")]
    Truncated(usize),
    #[error("{width} by {height} pixels is not a size in steps of {SQUARE} up to {MAX_SIDE}")]
    Size { width: usize, height: usize },
    #[error("it has no pictures")]
    Empty,
    #[error("the chunk at byte {0} moves a block from outside the picture")]
    Motion(usize),
}

/// A film that is decoded as it plays.
pub struct Film {
    /// Pictures in a second.
    pub rate: u16,
    file: Vec<u8>,
    /// Its code books and pictures.
    chunks: Vec<Chunk>,
    next: usize,
    decoder: Decoder,
}

struct Chunk {
    kind: u16,
    argument: [u8; 2],
    data: Range<usize>,
}

impl Film {
    /// Finds the chunks of a file. Its picture is black until it [advances](Self::advance).
    pub fn parse(file: Vec<u8>) -> Result<Self, FilmError> {
        let rate = Record(file.strip_prefix(&SIGNATURE).ok_or(FilmError::Signature)?).u16();
        let mut chunks = chunks(&file)?;
        let mut info = chunks.iter().find(|chunk| chunk.kind == INFO).map(|chunk| Record(&file[chunk.data.clone()]));
        let size = info.as_mut().map(|fields| [fields.u16(), fields.u16()].map(usize::from));
        chunks.retain(|chunk| matches!(chunk.kind, CODE_BOOK | PICTURE));
        let last_picture = chunks.iter().rposition(|chunk| chunk.kind == PICTURE).ok_or(FilmError::Empty)?;
        chunks.truncate(last_picture + 1);
        let [width, height] = size.unwrap_or_default();
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side) && side.is_multiple_of(SQUARE)) {
            return Err(FilmError::Size { width, height });
        }
        let rate = if rate == 0 { USUAL_RATE } else { rate };
        Ok(Self { rate, file, chunks, next: 0, decoder: Decoder::new(width, height) })
    }

    /// How many pictures it has.
    pub fn length(&self) -> usize {
        self.chunks.iter().filter(|chunk| chunk.kind == PICTURE).count()
    }

    /// The picture that it has reached.
    pub fn picture(&self) -> &Picture {
        &self.decoder.shown
    }

    /// Makes its first picture the next.
    pub fn rewind(&mut self) {
        self.next = self.chunks.len();
    }

    /// Goes on to the next picture, or from the last to the first.
    pub fn advance(&mut self) -> Result<(), FilmError> {
        if self.next == self.chunks.len() {
            (self.next, self.decoder) = (0, Decoder::new(self.picture().width, self.picture().height));
        }
        for Chunk { kind, argument, data } in &self.chunks[self.next..] {
            self.next += 1;
            let mut stream =
                Stream { start: data.start - HEADER_SIZE, rest: &self.file[data.clone()], codes: 0, left: 0 };
            match *kind {
                CODE_BOOK => self.decoder.read_code_book(&mut stream, *argument)?,
                _ => return self.decoder.read_picture(&mut stream, *argument),
            }
        }
        Ok(())
    }
}

fn chunks(file: &[u8]) -> Result<Vec<Chunk>, FilmError> {
    let (mut chunks, mut start) = (Vec::new(), HEADER_SIZE);
    while start < file.len() {
        let mut header = Record(&file[start..]);
        let (kind, length, argument) = (header.u16(), header.u32() as usize, header.bytes());
        let data = start + HEADER_SIZE..(start + HEADER_SIZE).saturating_add(length);
        start = file.get(data.clone()).map(|_| data.end).ok_or(FilmError::Truncated(start))?;
        chunks.push(Chunk { kind, argument, data });
    }
    Ok(chunks)
}

/// A film's sound, as left and right. Each byte is the signed square root of the step from its channel's last sample.
pub(crate) fn sound(file: &[u8]) -> Vec<i16> {
    let mut samples = Vec::new();
    for Chunk { kind, argument: [low, high], data } in chunks(file).unwrap_or_default() {
        let (mut levels, copies) = match kind {
            MONO => (vec![i16::from_le_bytes([low, high])], 2),
            STEREO => ([high, low].map(|top| i16::from_le_bytes([0, top])).to_vec(), 1),
            _ => continue,
        };
        for (index, &byte) in file[data].iter().enumerate() {
            let (level, step) = (&mut levels[index % (3 - copies)], i16::from(byte & 127).pow(2));
            *level = level.saturating_add(if byte < 128 { step } else { -step });
            samples.extend(std::iter::repeat_n(*level, copies));
        }
    }
    samples
}

/// The rest of a chunk. Codes of two bits come eight to a word, among the bytes that they ask for.
struct Stream<'a> {
    /// Where the chunk is in the file.
    start: usize,
    rest: &'a [u8],
    codes: u16,
    left: u32,
}

#[derive(Clone, Copy)]
enum Code {
    Keep,
    Move,
    Paint,
    Split,
}

impl Stream<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], FilmError> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(FilmError::Truncated(self.start))?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn code(&mut self) -> Result<Code, FilmError> {
        if self.left == 0 {
            (self.codes, self.left) = (u16::from_le_bytes(self.bytes()?), u16::BITS);
        }
        self.left -= 2;
        Ok([Code::Keep, Code::Move, Code::Paint, Code::Split][usize::from(self.codes >> self.left & 3)])
    }
}

struct Decoder {
    /// Squares of two pixels.
    cells: [[Rgba; 4]; 256],
    /// Squares of two cells.
    tiles: [[u8; 4]; 256],
    shown: Picture,
    /// The next picture is drawn over the one before `shown`, so that is where a kept block comes from.
    hidden: Option<Vec<Rgba>>,
    has_started: bool,
}

/// A square part of a picture.
#[derive(Clone, Copy)]
struct Block {
    x: usize,
    y: usize,
    side: usize,
}

impl Block {
    fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        QUARTERS.map(|[right, down]| Self { x: self.x + right * side, y: self.y + down * side, side })
    }

    fn rows(self, width: usize) -> impl Iterator<Item = Range<usize>> {
        (self.y..self.y + self.side).map(move |row| row * width + self.x..row * width + self.x + self.side)
    }
}

impl Decoder {
    fn new(width: usize, height: usize) -> Self {
        let shown = Picture { width, height, pixels: vec![BLACK; width * height] };
        Self { cells: [[BLACK; 4]; 256], tiles: [[0; 4]; 256], shown, hidden: None, has_started: false }
    }

    /// A count of 0 stands for 256, if there is data for it.
    fn read_code_book(&mut self, stream: &mut Stream, [tiles, cells]: [u8; 2]) -> Result<(), FilmError> {
        for cell in &mut self.cells[..=usize::from(cells.wrapping_sub(1))] {
            let [lumas @ .., blue, red] = stream.bytes::<6>()?;
            *cell = lumas.map(|luma| color(luma, blue, red));
        }
        if !stream.rest.is_empty() {
            for tile in &mut self.tiles[..=usize::from(tiles.wrapping_sub(1))] {
                *tile = stream.bytes()?;
            }
        }
        Ok(())
    }

    fn read_picture(&mut self, stream: &mut Stream, [down, right]: [u8; 2]) -> Result<(), FilmError> {
        let mut pixels = self.hidden.take().unwrap_or_else(|| self.shown.pixels.clone());
        let drift = [right, down].map(|mean| isize::from(mean.cast_signed()));
        for y in (0..self.shown.height).step_by(SQUARE) {
            for x in (0..self.shown.width).step_by(SQUARE) {
                for block in (Block { x, y, side: SQUARE }).quarters() {
                    self.read_block(stream, block, drift, &mut pixels)?;
                }
            }
        }
        let before = std::mem::replace(&mut self.shown.pixels, pixels);
        self.hidden = std::mem::replace(&mut self.has_started, true).then_some(before);
        Ok(())
    }

    fn read_block(
        &self,
        stream: &mut Stream,
        block: Block,
        drift: [isize; 2],
        pixels: &mut [Rgba],
    ) -> Result<(), FilmError> {
        let Picture { width, height, .. } = self.shown;
        match stream.code()? {
            Code::Keep => {}
            Code::Move => {
                let [steps] = stream.bytes()?;
                let source = |place: usize, step: u8, drift: isize, limit: usize| {
                    place.checked_add_signed(8 - isize::from(step) - drift).filter(|place| place + block.side <= limit)
                };
                let source =
                    source(block.x, steps >> 4, drift[0], width).zip(source(block.y, steps & 15, drift[1], height));
                let (x, y) = source.ok_or(FilmError::Motion(stream.start))?;
                for (to, from) in block.rows(width).zip(Block { x, y, ..block }.rows(width)) {
                    pixels[to].copy_from_slice(&self.shown.pixels[from]);
                }
            }
            Code::Paint => self.paint(block, self.tiles[usize::from(stream.bytes::<1>()?[0])], pixels),
            Code::Split if block.side == SQUARE / 2 => {
                block.quarters().into_iter().try_for_each(|quarter| self.read_block(stream, quarter, drift, pixels))?;
            }
            Code::Split => self.paint(block, stream.bytes()?, pixels),
        }
        Ok(())
    }

    /// Stretches four cells over a block.
    fn paint(&self, block: Block, cells: [u8; 4], pixels: &mut [Rgba]) {
        for (quarter, cell) in block.quarters().into_iter().zip(cells) {
            for (dot, color) in quarter.quarters().into_iter().zip(self.cells[usize::from(cell)]) {
                dot.rows(self.shown.width).for_each(|row| pixels[row].fill(color));
            }
        }
    }
}

/// From YCbCr over the full range, as in JPEG.
fn color(luma: u8, blue: u8, red: u8) -> Rgba {
    let (blue, red) = (f32::from(blue) - 128.0, f32::from(red) - 128.0);
    let offsets = [1.402 * red, -0.344_14 * blue - 0.714_14 * red, 1.772 * blue];
    let [red, green, blue] = offsets.map(|offset| (f32::from(luma) + offset).round() as u8);
    [red, green, blue, 255]
}
