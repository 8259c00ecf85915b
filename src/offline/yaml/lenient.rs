//! What kubectl's YAML 1.1 parser takes, and a YAML 1.2 parser refuses.

use granit_parser::Marker;

/// `text` with the place of a syntax error written in the way that both parsers take. Every line keeps its number.
/// `None` if kubectl refuses the place too.
pub fn repaired(text: &str, at: Marker, error: &str) -> Option<String> {
    let line_start: usize = text.split_inclusive('\n').take(at.line().checked_sub(1)?).map(str::len).sum();
    let column = text.get(line_start..)?.char_indices().nth(at.col())?.0;
    let (before, rest) = text.split_at(line_start + column);
    match rest.as_bytes() {
        // `[cat, -]`
        [b'-', b',' | b']' | b'}', ..] if error.contains("cannot start with '-'") => {
            Some([before, "'-'", &rest[1..]].concat())
        }
        // `"it\'s"`
        [b'"', ..] if error.contains("unknown escape") => {
            Some(before.to_owned() + &without_escaped_apostrophes(rest)?)
        }
        // `"a"#comment`
        [b'#', ..] if error.contains("comments must be separated") => Some([before, " ", rest].concat()),
        // `{*anchor: 1}`
        [b'*', ..] if error.contains("unknown anchor") => {
            let name = rest.split(char::is_whitespace).next()?.strip_suffix(':')?;
            Some([before, name, " ", &rest[name.len()..]].concat())
        }
        // The `|` of a block on a line of its own, and no deeper than its key.
        [b'|' | b'>', ..] if error.contains("simple key expected") => {
            let (earlier, indent) = before.split_at(line_start);
            let depth = |line: &str| line.len() - line.trim_start().len();
            let key = earlier.trim_end().lines().next_back().filter(|line| line.ends_with([':', '-']))?;
            (indent.trim().is_empty() && indent.len() == depth(key)).then(|| [before, " ", rest].concat())
        }
        // A line inside `[...]` or `{...}` that is indented with a tab.
        _ if error.contains("tabs disallowed") && before.ends_with('\t') => {
            let (earlier, indent) = before.split_at(line_start);
            let is_in_flow = earlier.matches(['[', '{']).count() > earlier.matches([']', '}']).count();
            is_in_flow.then(|| [earlier, &indent.replace('\t', "        "), rest].concat())
        }
        _ => None,
    }
}

/// `text` starts with a double-quoted string. `None` if that has no `\'`.
fn without_escaped_apostrophes(text: &str) -> Option<String> {
    let (mut result, mut rest) = (String::from('"'), text.get(1..)?.chars());
    while let Some(character) = rest.next().filter(|character| *character != '"') {
        match (character, (character == '\\').then(|| rest.next()).flatten()) {
            (_, Some('\'')) => result.push('\''),
            (character, escaped) => result.extend([character].into_iter().chain(escaped)),
        }
    }
    Some(result + "\"" + rest.as_str()).filter(|result| result.len() < text.len())
}
