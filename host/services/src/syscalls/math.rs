//! The little C library of QVMs.

use glam::{Mat3, Vec3};
use temblor_abi::angles::{Basis, perpendicular};
use temblor_abi::syscall::Math;
use temblor_vm::{Call, Fault};

pub(super) fn serve(which: Math, call: &mut Call<'_>) -> Result<i32, Fault> {
    let answer = |value: f64| (value as f32).to_bits().cast_signed();
    let mut real = || call.word::<f32>().map(f64::from);
    match which {
        Math::Sin => return Ok(answer(real()?.sin())),
        Math::Cos => return Ok(answer(real()?.cos())),
        Math::Atan2 => return Ok(answer(real()?.atan2(real()?))),
        Math::Sqrt => return Ok(answer(real()?.sqrt())),
        Math::Floor => return Ok(answer(real()?.floor())),
        Math::Ceil => return Ok(answer(real()?.ceil())),
        Math::Acos => return Ok(answer(real()?.acos())),
        Math::Memset => {
            let (to, byte, length) = (call.address()?, call.int()?, call.length()?);
            call.memory.bytes_mut(to, length)?.fill(byte as u8);
        }
        Math::Memcpy => {
            let (to, from, length) = (call.address()?, call.address()?, call.length()?);
            call.memory.copy(from, to, length)?;
        }
        Math::Strncpy => {
            let (to, from, room) = (call.address()?, call.address()?, call.length()?);
            let length = call.memory.string_within(from, room)?.len();
            call.memory.copy(from, to, length)?;
            call.memory.bytes_mut(to, room)?[length..].fill(0);
            return Ok(to.0.cast_signed());
        }
        Math::MatrixMultiply => {
            // Read by columns, each is its transpose, which reverses the product.
            let (a, b): (Mat3, Mat3) = (call.value()?, call.value()?);
            call.answer(&(b * a))?;
        }
        Math::AngleVectors => {
            let Basis { forward, right, up } = Basis::new(call.value()?);
            let outputs = [(call.optional_ptr()?, forward), (call.optional_ptr()?, right), (call.optional_ptr()?, up)];
            for (to, direction) in outputs {
                to.map_or(Ok(()), |to| call.memory.write(to, &direction))?;
            }
        }
        Math::PerpendicularVector => {
            let (to, normal) = (call.ptr()?, call.value()?);
            call.memory.write(to, &perpendicular(normal))?;
        }
        Math::SnapVector => {
            let at = call.ptr::<Vec3>()?;
            call.memory.write(at, &call.memory.read(at)?.map(f32::round_ties_even))?;
        }
    }
    Ok(0)
}
