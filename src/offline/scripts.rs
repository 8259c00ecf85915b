//! From a line of a Lua script to the line of the file that holds the script.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::yaml::Document;
use crate::interpreter::{Operation, script_title};
use crate::json::{Kind, Node};

/// A line of a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

/// Where each script starts, by the title that it has in messages, and whether its lines are lines of the file.
#[derive(Debug, Clone, Default)]
pub struct Scripts(HashMap<String, (Location, bool)>);

impl Scripts {
    /// Adds the customizations anywhere in a document. Of two with the same name, the first counts.
    pub fn add(&mut self, file: &str, document: &Document) {
        if document.json().contains("luaScript")
            && let Ok(parsed) = document.parse()
        {
            self.add_under(file, document, parsed.root());
        }
    }

    fn add_under(&mut self, file: &str, document: &Document, node: Node<'_>) {
        let name = node.get("metadata").get("name").text_or_empty();
        for operation in Operation::ALL {
            let script = node.get("spec").get("customizations").get(operation.field()).get("luaScript");
            if script.kind() == Kind::String {
                let first = document.line_in_text(script);
                let start =
                    Location { file: file.into(), line: first.unwrap_or(document.line_under(script, "")) };
                self.0.entry(script_title(&name, operation)).or_insert((start, first.is_some()));
            }
        }
        let members = node.entries_or_empty().map(|(_, value)| value);
        for child in members.chain(node.items_or_empty()).filter(|child| child.raw().contains("luaScript")) {
            self.add_under(file, document, child);
        }
    }

    /// Adds the scripts of `other` that have a new title.
    pub fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(title, start)| _ = self.0.entry(title).or_insert(start));
    }

    /// If `message` names a line of a script, returns its place, and names that in the message instead.
    pub fn locate(&self, message: &mut String) -> Option<Location> {
        let (head, rest) = message.split_once(": line ")?;
        let (number, cause) = rest.split_once(": ")?;
        let (Location { file, line }, is_block) = self.0.get(&head[head.find("customization ")?..])?;
        let in_file = |number: &str| Some(line + number.parse::<usize>().ok()?.saturating_sub(1));
        let line = if *is_block { in_file(number)? } else { *line };
        if *is_block {
            // Such as `'end' expected (to close 'function' at line 1) near '<eof>'`.
            let opening = cause.split_once("' at line ").and_then(|(before, rest)| {
                let (number, after) = rest.split_once(')')?;
                Some(format!("{before}' at line {}){after}", in_file(number)?))
            });
            let cause = opening.filter(|_| cause.starts_with("syntax error")).unwrap_or_else(|| cause.into());
            *message = format!("{head}: line {line} of {file}: {cause}");
        }
        Some(Location { file: file.clone(), line })
    }
}
