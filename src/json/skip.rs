//! Finding the end of an object without indexing it, at a quarter of the cost.

use wide::i8x16;

/// The end of the object whose `{` is at `at`. Only its braces and quotes are checked.
///
/// It gives up at a backslash, and within 16 bytes of the end of the text. The caller then indexes the object.
#[inline(never)]
pub(super) fn object_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let (mut depth, mut earlier_quotes) = (0_usize, 0);
    while let Some(Ok(chunk)) = bytes.get(at..at.wrapping_add(16)).map(<[u8; 16]>::try_from) {
        let chunk: i8x16 = wide::bytemuck::cast(chunk);
        let quotes = chunk.simd_eq(i8x16::splat(b'"' as i8)).to_bitmask();
        // With the bit for lower case set, braces and the backslash are among the few ASCII characters after `z`.
        let mut stops = (chunk | i8x16::splat(0x20)).simd_gt(i8x16::splat(b'z' as i8)).to_bitmask();
        while stops != 0 {
            let offset = stops.trailing_zeros();
            let is_in_string = (earlier_quotes + (quotes & ((1 << offset) - 1)).count_ones()) & 1 == 1;
            match bytes.get(at + offset as usize)? {
                b'\\' => return None,
                _ if is_in_string => {}
                b'{' => depth += 1,
                b'}' if depth == 1 => return Some(at + offset as usize + 1),
                b'}' => depth = depth.checked_sub(1)?,
                _ => {}
            }
            stops &= stops - 1;
        }
        earlier_quotes += quotes.count_ones();
        at += 16;
    }
    None
}
