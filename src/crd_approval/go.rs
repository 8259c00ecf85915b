//! The two pieces of Go 1.25 that the API server's answers depend on: `url.ParseRequestURI` and `%q`.

use std::fmt::Write;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// A URL that Go's parser accepts, with a scheme and a host. WHATWG parsers accept a different set.
#[derive(Debug, Clone, Copy)]
pub struct Url<'a> {
    pub scheme: &'a str,
    pub userinfo: Option<&'a str>,
    /// With the port, if there is one.
    pub host: &'a str,
    /// Empty or starting with `/`, and without the query. Go keeps a `#` as part of the path.
    pub path: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let before_query = text.split('?').next()?;
        let (scheme, rest) = before_query.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (userinfo, host) =
            authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        let valid = !text.bytes().any(|byte| byte.is_ascii_control())
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+.-".contains(&byte))
            && userinfo.is_none_or(|user| has_only_allowed_bytes(user, is_userinfo_byte, |_| true))
            && is_host(host)
            && has_only_allowed_bytes(path, |_| true, |_| true);
        valid.then_some(Self { scheme, userinfo, host, path })
    }
}

fn is_userinfo_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=@".contains(&byte)
}

fn is_host_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:[]<>\"".contains(&byte) || !byte.is_ascii()
}

/// Checks each `%XX` escape of `text` with `may_be_escaped`, and each other byte with `may_be_plain`.
fn has_only_allowed_bytes(text: &str, may_be_plain: fn(u8) -> bool, may_be_escaped: fn(u8) -> bool) -> bool {
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        let is_allowed = if byte == b'%' {
            digit().zip(digit()).is_some_and(|(high, low)| may_be_escaped((high * 16 + low) as u8))
        } else {
            may_be_plain(byte)
        };
        if !is_allowed {
            return false;
        }
    }
    true
}

fn is_host(host: &str) -> bool {
    let is_port = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let Some((_, bracketed)) = host.rsplit_once('[') else {
        return !host.is_empty()
            && host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
            && has_only_allowed_bytes(host, is_host_byte, |byte| byte == b'%' || !byte.is_ascii());
    };
    let Some((inside, after)) = bracketed.rsplit_once(']') else { return false };
    let (address, zone) =
        inside.split_once("%25").map_or((inside, None), |(address, zone)| (address, Some(zone)));
    let zone_escape = |byte: u8| byte == b'%' || byte == b' ' || byte.is_ascii() && is_host_byte(byte);
    (after.is_empty() || after.strip_prefix(':').is_some_and(is_port))
        && address.parse::<std::net::Ipv6Addr>().is_ok()
        && zone.is_none_or(|zone| !zone.is_empty() && has_only_allowed_bytes(zone, is_host_byte, zone_escape))
}

/// `text` as Go's `%q` writes it.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        let code = u32::from(character);
        // Writing to a String cannot fail.
        let _ = match character {
            '"' | '\\' => write!(quoted, "\\{character}"),
            // The characters 7 to 13 are \a, \b, \t, \n, \v, \f and \r.
            '\x07'..='\r' => write!(quoted, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
            _ if character.is_ascii_control() => write!(quoted, "\\x{code:02x}"),
            _ if is_printable(character) => write!(quoted, "{character}"),
            '\0'..='\u{ffff}' => write!(quoted, "\\u{code:04x}"),
            _ => write!(quoted, "\\U{code:08x}"),
        };
    }
    quoted + "\""
}

fn is_printable(character: char) -> bool {
    character.is_ascii()
        || !matches!(
            get_general_category(character),
            Category::Control
                | Category::Format
                | Category::PrivateUse
                | Category::Surrogate
                | Category::Unassigned
                | Category::SpaceSeparator
                | Category::LineSeparator
                | Category::ParagraphSeparator
        )
}
