//! A pack's bytes: Brotli, of a line for each row that has its player, its number and its JSON.

use std::io::{Read, Write};

use anyhow::{Context, Result};

use super::Filed;
use crate::db::{Row, check_version};

/// At 9 it is five times as slow, and saves a twentieth. At 10 it is thirty, and a sixth.
const QUALITY: u32 = 5;
const WINDOW_BITS: u32 = 20;
const BUFFER_BYTES: usize = 1 << 16;

/// With 0 for nobody.
pub fn owner(row: &impl Filed) -> u32 {
    row.player().map_or(0, |it| it.0)
}

pub fn close<T: Filed>(rows: &[T]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for row in rows {
        write!(lines, "{} {} ", owner(row), row.number())?;
        serde_json::to_writer(&mut lines, row)?;
        lines.push(b'\n');
    }
    let mut packed = brotli::CompressorWriter::new(Vec::new(), BUFFER_BYTES, QUALITY, WINDOW_BITS);
    packed.write_all(&lines)?;
    Ok(packed.into_inner())
}

/// From a row of `packs`. Only those are parsed whose owner and number are wanted.
pub fn open<T: Filed>(pack: &Row, is_wanted: impl Fn(u32, u64) -> bool) -> Result<Vec<T>> {
    check_version(pack.get("version")?)?;
    let mut lines = String::new();
    brotli::Decompressor::new(&pack.get::<Vec<u8>>("lines")?[..], BUFFER_BYTES)
        .read_to_string(&mut lines)?;
    let mut rows = Vec::new();
    for line in lines.lines() {
        let (owner, rest) = line.split_once(' ').context("a packed row has no owner")?;
        let (number, json) = rest.split_once(' ').context("a packed row has no number")?;
        if is_wanted(owner.parse()?, number.parse()?) {
            rows.push(serde_json::from_str(json)?);
        }
    }
    Ok(rows)
}
