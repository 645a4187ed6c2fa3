//! Shared by the targets that read a save.

use crc::{CRC_32_ISO_HDLC, Crc};

/// The input with its length and checksum mended, or no change would get past the container.
pub fn mended(input: &[u8]) -> Vec<u8> {
    let mut save = input.to_vec();
    if save.len() >= 16 {
        let end = save.len() - 4;
        save[8..12].copy_from_slice(&(input.len() as u32).to_le_bytes());
        let checksum = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&save[..end]);
        save[end..].copy_from_slice(&checksum.to_le_bytes());
    }
    save
}
