//! Writing JSON from types that hold other JSON as text.

use serde::{Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use crate::json;

/// JSON text that is written unchanged, so that numbers keep their digits and keys their order.
#[derive(Debug, Clone, Copy)]
pub struct Raw<'a>(pub &'a str);

impl Serialize for Raw<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

/// `value` as compact JSON. It fails if a [`Raw`] inside it is not JSON.
pub fn to_json(value: &impl Serialize) -> Result<String, json::Error> {
    serde_json::to_string(value).map_err(de::Error::custom)
}

/// The argument of a policy's `validate`, from the JSON texts of a request and of the settings.
pub fn payload(request: &str, settings: &str) -> Result<String, json::Error> {
    #[derive(Serialize)]
    struct Payload<'a> {
        request: Raw<'a>,
        settings: Raw<'a>,
    }
    to_json(&Payload { request: Raw(request), settings: Raw(settings) })
}

/// The name of an object.
#[derive(Serialize)]
pub struct Metadata<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
}

/// An object with no content besides its type and perhaps its name.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EmptyObject<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<Metadata<'a>>,
}
