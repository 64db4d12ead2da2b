//! The checksum by which Quake III tells one map from another.

use md4::{Digest, Md4};

/// The four words of the MD4 digest of `bytes`, XORed.
#[doc(alias = "Com_BlockChecksum")]
pub fn block_checksum(bytes: &[u8]) -> i32 {
    Md4::digest(bytes).as_chunks().0.iter().fold(0, |sum, &word| sum ^ i32::from_le_bytes(word))
}
