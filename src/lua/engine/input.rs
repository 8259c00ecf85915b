//! JSON into Lua, with lazy tables.
//!
//! A list or an object becomes an empty table. Its members are loaded when a script first uses it, so
//! the parts of an input that a script never reads cost nothing.
//!
//! This is correct only if the engine sees every access to a table: an instruction through the hook, a
//! library function through [`Vm`]. With metatables, rilua would follow `__index` or `__newindex` to
//! another table inside one instruction, and find a lazy table empty. So scripts must never get them.

use std::rc::Rc;

use super::{Call, Result, TableRef, Value, Vm, VmError, internal_error, runtime_error};
use crate::json::{self, Document, Embedded, Kind, Node};
use crate::lua::costs;

/// From this size on, a double cannot hold every integer.
const LARGE_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A parsed input, shared by the tables that are made from it.
pub type Input = Rc<Document<'static>>;

/// The JSON list or object that a table was made from.
#[derive(Clone)]
pub struct JsonSource {
    document: Input,
    value: Embedded,
}

impl JsonSource {
    pub fn node(&self) -> Node<'_> {
        self.value.node(self.document.root())
    }
}

impl From<json::Error> for VmError {
    fn from(error: json::Error) -> Self {
        runtime_error(error.to_string())
    }
}

impl Call<'_> {
    /// Adds the Lua value of JSON text as a result.
    pub fn push_json(&mut self, json: &str) -> Result<()> {
        let (value, _) = self.vm.load_json(json)?;
        self.push(value)
    }
}

impl Vm<'_> {
    /// Parses JSON text, and returns its Lua value and the parsed document.
    pub fn load_json(&mut self, json: &str) -> Result<(Value, Input)> {
        self.charge(costs::parse_json(json.len()))?;
        let document = Rc::new(Document::parse(json.to_owned())?);
        Ok((self.load_value(&document, document.root())?, document))
    }

    /// The JSON value that a table was made from, if any.
    pub fn json_source(&self, table: TableRef) -> Option<JsonSource> {
        self.try_info(table, |info| info.source.clone())?
    }

    /// Whether a table was made from JSON and has not been used since.
    #[inline(always)]
    pub fn is_lazy(&self, table: TableRef) -> bool {
        self.try_info(table, |info| info.is_lazy) == Some(true)
    }

    /// The exact digits of the input integer that was rounded to `value`, if there is one.
    pub fn large_integer_text(&self, value: f64) -> Option<String> {
        self.context.large_integers.borrow().get(&value.to_bits()).cloned()
    }

    fn load_value(&mut self, document: &Input, node: Node<'_>) -> Result<Value> {
        self.charge(costs::READ_JSON_VALUE)?;
        Ok(match node.kind() {
            Kind::Null => Value::Nil,
            Kind::Bool => Value::Bool(node.is_true()),
            Kind::Number => Value::Num(self.load_number(node.raw())),
            Kind::String => self.new_string(node.text()?.as_bytes())?,
            Kind::List | Kind::Object => {
                let source = JsonSource { document: Rc::clone(document), value: node.decode()? };
                let table = self.new_table(0);
                self.prepare_table(table)?;
                self.info(table, |info| {
                    info.source = Some(source);
                    info.is_lazy = true;
                })?;
                Value::Table(table)
            }
        })
    }

    /// Remembers the digits of a large integer, so that a script can copy it without changing it.
    fn load_number(&self, text: &str) -> f64 {
        let value: f64 = text.parse().unwrap_or(f64::NAN);
        if value.abs() >= LARGE_INTEGER && !text.contains(['.', 'e', 'E']) {
            self.context.large_integers.borrow_mut().insert(value.to_bits(), text.into());
        }
        value
    }

    #[inline(always)]
    pub(super) fn load_if_lazy(&mut self, table: TableRef) -> Result<()> {
        if self.is_lazy(table) { self.load_members(table) } else { Ok(()) }
    }

    /// Fills a lazy table. Null members and null elements are left out.
    fn load_members(&mut self, table: TableRef) -> Result<()> {
        self.info(table, |info| info.is_lazy = false)?;
        let source = self.json_source(table).ok_or_else(|| internal_error("a lazy table has no source"))?;
        let node = source.node();
        if node.kind() == Kind::List {
            for (position, item) in node.items()?.filter(|item| !item.is_null()).enumerate() {
                let value = self.load_value(&source.document, item)?;
                self.set(table, Value::Num((position + 1) as f64), value)?;
            }
            return Ok(());
        }
        self.reserve_keys(table, node.entries()?.count())?;
        for (key, member) in node.entries()? {
            let value = self.load_value(&source.document, member)?;
            self.set_field(table, &key, value)?;
        }
        Ok(())
    }
}
