//! JSON into Lua. A table is filled when a script first looks into it, so the rest costs nothing.

use std::rc::Rc;

use rilua::{LuaError, LuaResult, Val, runtime_error};

use super::limits::SCANNED_PER_STEP;
use super::table::TableRef;
use super::vm::Vm;
use crate::json::{self, Document, Embedded, Kind, Node};

/// A document that tables can keep referring to.
pub type Input = Rc<Document<'static>>;

/// The list or object that a table was made from.
#[derive(Clone)]
pub struct Origin {
    document: Input,
    value: Embedded,
}

impl Origin {
    pub fn node(&self) -> Node<'_> {
        self.value.node(self.document.root())
    }
}

/// A fault in JSON, as a Lua error.
pub fn unreadable(error: json::Error) -> LuaError {
    runtime_error(error.to_string())
}

impl Vm<'_> {
    /// The Lua value of JSON text.
    pub fn load_json(&mut self, json: &str) -> LuaResult<(Val, Input)> {
        self.charge(json.len() / (4 * SCANNED_PER_STEP))?;
        let document = Rc::new(Document::parse(json.to_owned()).map_err(unreadable)?);
        Ok((self.value(&document, document.root())?, document))
    }

    fn value(&mut self, document: &Input, node: Node<'_>) -> LuaResult<Val> {
        self.charge(1)?;
        Ok(match node.kind() {
            Kind::Null => Val::Nil,
            Kind::Bool => Val::Bool(node.raw() == "true"),
            Kind::Number => Val::Num(self.number(node.raw())),
            Kind::String => self.new_string(node.text().map_err(unreadable)?.as_bytes())?,
            Kind::List | Kind::Object => {
                let origin =
                    Origin { document: Rc::clone(document), value: node.decode().map_err(unreadable)? };
                let table = self.new_table(0);
                self.open(table)?;
                self.peek(table, |shape| (shape.origin, shape.unread) = (Some(origin), true));
                Val::Table(table)
            }
        })
    }

    /// Remembers the digits that the double loses, so that a script can copy a large integer intact.
    fn number(&self, text: &str) -> f64 {
        let value: f64 = text.parse().unwrap_or(f64::NAN);
        if value.abs() >= (1_u64 << f64::MANTISSA_DIGITS) as f64 && !text.contains(['.', 'e', 'E']) {
            self.run.digits.borrow_mut().insert(value.to_bits(), text.into());
        }
        value
    }

    /// Reads the members of a table that still stands for JSON. Null members and elements vanish.
    #[inline(always)]
    pub fn fill(&mut self, table: TableRef) -> LuaResult<()> {
        let unread =
            self.peek(table, |shape| std::mem::take(&mut shape.unread).then(|| shape.origin.clone()));
        unread.flatten().flatten().map_or(Ok(()), |origin| self.read_members(table, &origin))
    }

    fn read_members(&mut self, table: TableRef, origin: &Origin) -> LuaResult<()> {
        let node = origin.node();
        if node.kind() == Kind::List {
            let items = node.items().map_err(unreadable)?.filter(|item| !item.is_null());
            for (position, item) in items.enumerate() {
                let value = self.value(&origin.document, item)?;
                self.set(table, Val::Num((position + 1) as f64), value)?;
            }
            return Ok(());
        }
        self.rebuild(table, 0, node.entries().map_err(unreadable)?.count(), &[])?;
        for (key, member) in node.entries().map_err(unreadable)? {
            let value = self.value(&origin.document, member)?;
            self.set_field(table, &key, value)?;
        }
        Ok(())
    }
}
