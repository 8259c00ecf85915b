//! Whether an approval URL is under an allowed prefix. A URL that a browser could resolve elsewhere is not.

use super::go::Url;

/// A URL that Go and a browser read in the same way.
#[derive(Debug)]
pub struct PlainUrl<'a> {
    url: Url<'a>,
    segments: Vec<&'a str>,
}

impl<'a> PlainUrl<'a> {
    /// Refuses userinfo, white space, backslashes, encoded slashes, and `.` or `..` segments, encoded or not.
    pub fn parse(text: &'a str) -> Option<Self> {
        let url = Url::parse(text)?;
        let path = url.path.split('#').next()?;
        let segments: Vec<_> = path.strip_suffix('/').unwrap_or(path).split('/').skip(1).collect();
        let is_path_traversal = |segment: &&str| {
            let segment = segment.to_ascii_lowercase().replace("%2e", ".");
            matches!(segment.split(';').next(), Some("." | ".."))
                || segment.contains("%2f")
                || segment.contains("%5c")
        };
        let plain = url.userinfo.is_none()
            && !text.contains(|c: char| c.is_whitespace() || c == '\\')
            && !segments.iter().any(is_path_traversal);
        plain.then_some(Self { url, segments })
    }

    /// Compares the scheme, the host and whole path segments.
    pub fn starts_with(&self, prefix: &PlainUrl<'_>) -> bool {
        self.url.scheme.eq_ignore_ascii_case(prefix.url.scheme)
            && self.url.host.eq_ignore_ascii_case(prefix.url.host)
            && self.segments.starts_with(&prefix.segments)
    }
}
