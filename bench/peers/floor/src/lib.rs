//! Returns a constant answer. With tidewaiter's settings and answer, it costs all of the host's work and no more.

use wapc_guest::register_function;

/// The benchmark overwrites the start of this in the built module, with the answer's length in four bytes and the answer.
static SLOT: [u8; 40_000] = [b'?'; 40_000];

fn answer() -> Option<&'static [u8]> {
    let (length, rest) = std::hint::black_box(&SLOT).split_first_chunk()?;
    rest.get(..u32::from_le_bytes(*length) as usize)
}

#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", |_| Ok(answer().ok_or("the module holds no answer")?.into()));
    register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.into()));
    register_function("protocol_version", |_| Ok(br#""v1""#.into()));
}
