//! From each of Tiled's encodings to gids. Memory is taken as tiles turn up, and unpacking stops at
//! the first one too many.

use super::element::{Element, parse_gid, quoted, without_minus_one};
use crate::base::error::{Error, Result, error};
use crate::base::memory::{self, Growable};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::io::Read;

/// The `count` tiles of a layer or chunk. `format` is the element that names their encoding.
pub fn decode(tiles: &Element, format: &Element, count: usize) -> Result<Vec<u32>> {
    // In JSON, an entry of `data` that is no gid was kept as a field.
    if let Some(entry) = tiles.text("data") {
        return Err(not_a_gid(entry));
    }
    let mut gids =
        match (format.text("encoding").unwrap_or(""), format.text("compression").unwrap_or("")) {
            ("base64", compression) => unpack(&from_base64(&tiles.content)?, compression, count)?,
            ("" | "csv", "") if tiles.content.is_empty() => {
                memory::collected(tiles.gids.iter().copied())?
            }
            ("csv", "") => from_csv(&tiles.content, count)?,
            ("", "") => {
                return Err(error!(InvalidInput, "its tiles are text, but it names no encoding."));
            }
            ("" | "csv", compression) => {
                return Err(error!(
                    InvalidInput,
                    "the compression ",
                    quoted(compression),
                    " needs the base64 encoding."
                ));
            }
            (encoding, _) => {
                return Err(error!(
                    InvalidInput,
                    "the encoding ",
                    quoted(encoding),
                    " is unknown."
                ));
            }
        };
    if gids.len() != count {
        return Err(wrong_length(gids.len() * 4, count));
    }
    gids.iter_mut().for_each(|gid| *gid = without_minus_one(*gid));
    Ok(gids)
}

fn not_a_gid(text: &str) -> Error {
    error!(InvalidInput, "the tile ", quoted(text), " is not an unsigned 32-bit integer.")
}

fn wrong_length(bytes: usize, count: usize) -> Error {
    if bytes > 4 * count {
        return error!(
            InvalidInput,
            "its data has more tiles than the ", count, " that its size calls for."
        );
    }
    error!(
        InvalidInput,
        "its data has ",
        bytes as f64 / 4.0,
        " tiles, but its size calls for ",
        count,
        "."
    )
}

fn from_csv(text: &str, count: usize) -> Result<Vec<u32>> {
    let mut gids = Vec::new();
    for entry in text.trim_end().split_terminator(',').take(count + 1).map(str::trim) {
        gids.try_push(parse_gid(entry).ok_or_else(|| not_a_gid(entry))?)?;
    }
    Ok(gids)
}

fn from_base64(text: &str) -> Result<Vec<u8>> {
    let mut digits = memory::with_capacity(text.len())?;
    digits.extend(text.bytes().filter(|digit| !digit.is_ascii_whitespace()));
    let mut bytes = memory::with_capacity(base64::decoded_len_estimate(digits.len()))?;
    STANDARD
        .decode_vec(digits, &mut bytes)
        .map_err(|_| error!(InvalidInput, "its base64 data is cut or damaged."))?;
    Ok(bytes)
}

fn unpack(mut bytes: &[u8], compression: &str, count: usize) -> Result<Vec<u32>> {
    let damaged =
        || error!(InvalidInput, "its ", compression.to_owned(), " data is cut or damaged.");
    let read = |source: &mut dyn Read| read_gids(source, count, &damaged);
    let gids = match compression {
        "" => read(&mut bytes)?,
        "zlib" => read(&mut ZlibDecoder::new(&mut bytes))?,
        "gzip" => read(&mut GzDecoder::new(&mut bytes))?,
        "zstd" => {
            // The decoder cannot report a failed allocation, so room is tried first: for its buffer
            // and ours, each while it doubles.
            std::hint::black_box(memory::with_capacity::<[u32; 6]>(count + (1 << 16))?);
            let mut stream = StreamingDecoder::new(&mut bytes).map_err(|_| damaged())?;
            let gids = read(&mut stream)?;
            let checksum = stream.decoder.get_checksum_from_data();
            if checksum.is_some() && checksum != stream.decoder.get_calculated_checksum() {
                return Err(damaged());
            }
            gids
        }
        _ => {
            return Err(error!(
                InvalidInput,
                "the compression ",
                quoted(compression),
                " is unknown. Use zlib, gzip or zstd."
            ));
        }
    };
    if bytes.is_empty() { Ok(gids) } else { Err(damaged()) }
}

fn read_gids(source: &mut dyn Read, count: usize, damaged: &dyn Fn() -> Error) -> Result<Vec<u32>> {
    let mut bytes = Vec::new();
    source.take(4 * count as u64 + 1).read_to_end(&mut bytes).map_err(|cause| {
        match cause.kind() {
            std::io::ErrorKind::OutOfMemory => memory::OutOfMemory.into(),
            _ => damaged(),
        }
    })?;
    if bytes.len() != 4 * count {
        return Err(wrong_length(bytes.len(), count));
    }
    Ok(memory::collected(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes))?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use flate2::Compression;
    use flate2::read::{GzEncoder, ZlibEncoder};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    const COMPRESSIONS: [&str; 4] = ["", "zlib", "gzip", "zstd"];

    fn compress(gids: &[u32], compression: &str) -> Vec<u8> {
        let plain: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
        let mut packed = Vec::new();
        match compression {
            "zlib" => ZlibEncoder::new(&*plain, Compression::default()).read_to_end(&mut packed),
            "gzip" => GzEncoder::new(&*plain, Compression::default()).read_to_end(&mut packed),
            "zstd" => return compress_to_vec(&*plain, CompressionLevel::Fastest),
            _ => return plain,
        }
        .unwrap();
        packed
    }

    fn read(encoding: &str, compression: &str, content: &str, count: usize) -> Result<Vec<u32>> {
        let mut data = Element { content: content.into(), ..Element::default() };
        data.add_field("encoding", encoding)?;
        data.add_field("compression", compression)?;
        decode(&data, &data, count)
    }

    #[test]
    fn every_encoding_gives_back_its_gids_and_refuses_another_count() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20 {
            let count = random.usize(2..300);
            let gids: Vec<_> = (0..count).map(|_| random.u32(..) >> random.u32(..32)).collect();
            let csv = gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",\n");
            let packed = COMPRESSIONS.map(|compression| {
                let text = STANDARD.encode(compress(&gids, compression));
                ("base64", compression, format!("\n  {text}\n"))
            });
            for (encoding, compression, text) in packed.into_iter().chain([("csv", "", csv)]) {
                let read = |count| read(encoding, compression, &text, count);
                assert_eq!(read(count).unwrap(), gids);
                assert!(read(count - 1).unwrap_err().to_string().contains("more tiles than"));
                assert!(read(count + 1).unwrap_err().to_string().contains("its size calls for"));
            }
        }
    }

    #[test]
    fn data_that_is_cut_anywhere_or_runs_on_is_refused() {
        let gids: Vec<u32> = (0..24).map(|index| index * index % 7).collect();
        for compression in COMPRESSIONS {
            let read = |bytes: &[u8]| read("base64", compression, &STANDARD.encode(bytes), 24);
            let whole = compress(&gids, compression);
            for length in 0..whole.len() {
                assert!(read(&whole[..length]).is_err(), "{compression} cut to {length} bytes");
            }
            assert!(read(&[&whole[..], &[0]].concat()).is_err(), "{compression} with a byte more");
        }
    }
}
