//! A list of objects that is not indexed: finding its end, and picking items out of it.
//!
//! Only a list with no other bracket and no backslash in it is skipped. Every quote in it starts or ends a
//! string, and outside strings `},{` can only stand between two of its items.

use std::ops::Range;

use memchr::memmem::Finder;
use wide::{bytemuck, u8x16};

/// The end of the list whose `[` is at `start`. `None` if the list has to be indexed.
#[inline(never)]
pub(super) fn list_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut rest = bytes.get(start + 1..)?;
    // A lane is set if it has seen an odd number of quotes.
    let mut odd_lanes = u8x16::splat(0);
    while let Some((block, after)) = rest.split_first_chunk::<64>() {
        let [a, b, c, d]: [u8x16; 4] = bytemuck::cast(*block);
        // `[`, `\` and `]` are neighbours in ASCII.
        let distance = |chunk: u8x16| chunk - u8x16::splat(b'[');
        if distance(a).min(distance(b)).min(distance(c)).min(distance(d)).simd_lt(u8x16::splat(3)).any() {
            break;
        }
        let quotes = |chunk: u8x16| chunk.simd_eq(u8x16::splat(b'"'));
        odd_lanes ^= quotes(a) ^ quotes(b) ^ quotes(c) ^ quotes(d);
        rest = after;
    }
    let mut quotes = odd_lanes.to_bitmask().count_ones();
    for (offset, &byte) in rest.iter().enumerate() {
        if (b'['..=b']').contains(&byte) {
            return (byte == b']' && quotes.is_multiple_of(2)).then(|| bytes.len() - rest.len() + offset + 1);
        }
        quotes += u32::from(byte == b'"');
    }
    None
}

/// A JSON list with those items of the skipped `list` whose text contains `text`, and perhaps others.
pub(crate) fn items_containing(list: &str, text: &str) -> String {
    let items = list.get(1..list.len().saturating_sub(1)).unwrap_or_default();
    // Searching is several times as fast for up to 32 bytes.
    let finder = Finder::new(&text.as_bytes()[text.len().saturating_sub(32)..]);
    let (mut picked, mut rest) = (String::from("["), items);
    while let Some(found) = finder.find(rest.as_bytes()).filter(|_| !rest.is_empty()) {
        let item = item_around(rest.as_bytes(), found);
        picked.extend([if picked.len() == 1 { "" } else { "," }, &rest[item.clone()]]);
        rest = rest.get(item.end + 1..).unwrap_or_default();
    }
    picked + "]"
}

/// The item of `items` that has the byte at `position`. With white space between them, that is several.
fn item_around(items: &[u8], position: usize) -> Range<usize> {
    let (before, after) = items.split_at(position);
    let has_whole_strings = |part: &[u8]| memchr::memchr_iter(b'"', part).count().is_multiple_of(2);
    let start = memchr::memrchr_iter(b'{', before).find(|&at| before[..at].ends_with(b"},"));
    let start = start.filter(|&start| has_whole_strings(&items[..start])).unwrap_or(0);
    let end = memchr::memchr_iter(b'}', after).find(|&at| after[at + 1..].starts_with(b",{"));
    let end = end.map(|at| position + at + 1).filter(|&end| has_whole_strings(&items[start..end]));
    start..end.unwrap_or(items.len())
}
