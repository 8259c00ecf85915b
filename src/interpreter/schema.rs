//! Reading a value as Go would read it into one of Karmada's types, and writing it out again.
//!
//! Key case does not matter, unknown keys are dropped, and so are members that are empty.

use crate::json::{self, Error, Node};
use crate::k8s::Quantity;

/// The type of a value.
pub enum Schema {
    Text,
    Int,
    Flag,
    Quantity,
    Any,
    List(&'static Schema),
    Map(&'static Schema),
    Struct(&'static [(&'static str, Schema)]),
}

use Schema::{Any, Flag, Int, List, Map, Struct, Text};

const EXPRESSIONS: Schema = List(&Struct(&[("key", Text), ("operator", Text), ("values", List(&Text))]));

pub const NODE_SELECTOR: Schema = Struct(&[(
    "nodeSelectorTerms",
    List(&Struct(&[("matchExpressions", EXPRESSIONS), ("matchFields", EXPRESSIONS)])),
)]);

pub const LABELS: Schema = Map(&Text);

pub const TOLERATIONS: Schema = List(&Struct(&[
    ("key", Text),
    ("operator", Text),
    ("value", Text),
    ("effect", Text),
    ("tolerationSeconds", Int),
]));

const NODE_CLAIM: Schema =
    Struct(&[("hardNodeAffinity", NODE_SELECTOR), ("nodeSelector", LABELS), ("tolerations", TOLERATIONS)]);

pub const REQUIREMENTS: Schema = Struct(&[
    ("nodeClaim", NODE_CLAIM),
    ("resourceRequest", Map(&Schema::Quantity)),
    ("namespace", Text),
    ("priorityClassName", Text),
]);

pub const COMPONENTS: Schema = List(&Struct(&[
    ("name", Text),
    ("replicas", Int),
    (
        "replicaRequirements",
        Struct(&[
            ("nodeClaim", NODE_CLAIM),
            ("resourceRequest", Map(&Schema::Quantity)),
            ("priorityClassName", Text),
        ]),
    ),
]));

pub const DEPENDENCIES: Schema = List(&Struct(&[
    ("apiVersion", Text),
    ("kind", Text),
    ("namespace", Text),
    ("name", Text),
    ("labelSelector", Struct(&[("matchLabels", LABELS), ("matchExpressions", EXPRESSIONS)])),
]));

pub const STATUS_ITEMS: Schema = List(&Struct(&[
    ("clusterName", Text),
    ("status", Any),
    ("applied", Flag),
    ("appliedMessage", Text),
    ("health", Text),
]));

impl Schema {
    /// The JSON text of `value`, cut down to this type.
    pub fn conform(&self, value: Node<'_>) -> Result<String, Error> {
        Ok(match self {
            Text => json::quote(&value.text()?),
            Int => value.int()?.unwrap_or(0).to_string(),
            Flag => value.bool()?.unwrap_or(false).to_string(),
            Self::Quantity => json::quote(&Quantity::read(value)?.to_string()),
            Any => value.raw().into(),
            List(element) => {
                json::list(value.items()?.map(|item| element.conform(item)).collect::<Result<Vec<_>, _>>()?)
            }
            Map(element) => {
                let members =
                    value.sorted()?.into_iter().map(|(key, member)| Ok((key, element.conform(member)?)));
                json::object(members.collect::<Result<Vec<_>, Error>>()?)
            }
            Struct(fields) => {
                let mut members = Vec::new();
                for (name, schema) in *fields {
                    let member = value.entries()?.filter(|(key, _)| key.eq_ignore_ascii_case(name)).last();
                    if let Some((_, member)) = member {
                        members.extend(schema.conform_member(member)?.map(|json| (name, json)));
                    }
                }
                json::object(members)
            }
        })
    }

    /// The same, but `None` for a value that is null, or empty in the sense of Go's `omitempty`.
    pub fn conform_member(&self, value: Node<'_>) -> Result<Option<String>, Error> {
        let is_empty = |json: &str| {
            matches!((self, json), (Text, r#""""#) | (Flag, "false") | (List(_), "[]") | (Map(_), "{}"))
        };
        let json = (!value.is_null()).then(|| self.conform(value)).transpose()?;
        Ok(json.filter(|json| !is_empty(json)))
    }
}
