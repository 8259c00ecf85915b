//! One change of a CRD, and its class.

use serde::{Deserialize, Serialize};

/// Who a change of a CRD breaks, from the worst to the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "offline", derive(schemars::JsonSchema, ts_rs::TS))]
#[cfg_attr(feature = "offline", schemars(rename = "CrdChangeClass"), ts(rename = "CrdChangeClass"))]
#[serde(rename_all = "camelCase")]
pub enum Class {
    /// Stored data is pruned, or changes its type or meaning.
    DataLoss,
    /// A version, name or subresource that clients use is gone, or a new `status` subresource drops their writes.
    VersionRemoved,
    /// An object that was valid can no longer be created.
    RefusesObjects,
    /// The same manifest gives another object.
    ChangesDefault,
    /// It concerns only `status`, which the operator writes.
    StatusOnly,
    /// A pattern or a CEL rule that could not be decided.
    Unproved,
}

impl Class {
    /// From the worst to the mildest.
    pub const ALL: [Self; 6] = [
        Self::DataLoss,
        Self::VersionRemoved,
        Self::RefusesObjects,
        Self::ChangesDefault,
        Self::StatusOnly,
        Self::Unproved,
    ];

    /// As in the settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::DataLoss => "dataLoss",
            Self::VersionRemoved => "versionRemoved",
            Self::RefusesObjects => "refusesObjects",
            Self::ChangesDefault => "changesDefault",
            Self::StatusOnly => "statusOnly",
            Self::Unproved => "unproved",
        }
    }

    /// In words, for a heading.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::DataLoss => "stored data is pruned, or changes its type or meaning",
            Self::VersionRemoved => {
                "a version, name or subresource that clients use is gone, or drops their writes"
            }
            Self::RefusesObjects => "an object that was valid can no longer be created, as by a restore",
            Self::ChangesDefault => "the same manifest gives another object",
            Self::StatusOnly => "it concerns only the status, which the operator writes",
            Self::Unproved => "it could not be decided, and may be harmless",
        }
    }
}

/// What a change does to the objects and the clients that the old CRD allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Prunes,
    ChangesMeaning,
    /// Clients lose a version, a name or a subresource.
    Removes,
    Refuses,
    /// A value that had no default gets one.
    AddsDefault,
    ChangesDefault,
    /// For server-side apply.
    ChangesMerge,
    MayRefuse,
}

impl Effect {
    pub fn class(self) -> Class {
        match self {
            Self::Prunes | Self::ChangesMeaning => Class::DataLoss,
            Self::Removes => Class::VersionRemoved,
            Self::Refuses => Class::RefusesObjects,
            Self::AddsDefault | Self::ChangesDefault | Self::ChangesMerge => Class::ChangesDefault,
            Self::MayRefuse => Class::Unproved,
        }
    }
}

/// One breaking change.
#[derive(Debug, Clone, Serialize)]
pub struct Change {
    /// Empty if it concerns all versions.
    pub version: String,
    /// In an object, such as `spec.ports[].name`. Empty for the whole object or the whole version.
    pub field: String,
    pub class: Class,
    /// The old and the new constraint, and who breaks. It does not name the field, so that like changes can be grouped.
    pub message: String,
    /// The path in the new CRD.
    #[serde(skip)]
    pub location: String,
    /// Whether only alpha versions are affected, which promise no compatibility.
    #[serde(skip)]
    pub is_alpha: bool,
    /// `field`, step by step.
    #[serde(skip)]
    pub path: Vec<Step<String>>,
    #[serde(skip)]
    pub concerns: Concerns,
    #[serde(skip)]
    pub effect: Effect,
}

impl Change {
    /// A change that is about no field and no version.
    pub fn new(effect: Effect, location: String, message: String) -> Self {
        let (version, field, path) = Default::default();
        let (class, concerns) = (effect.class(), Concerns::Clients);
        Self { version, field, class, message, location, is_alpha: false, path, concerns, effect }
    }

    /// Whether what is stored in its field is lost, even if that is only a part of the status.
    pub fn is_loss(&self) -> bool {
        self.effect.class() == Class::DataLoss
    }

    /// Such as `v1 spec.size`, or else the path in the CRD.
    pub fn place(&self) -> String {
        match self.version.is_empty() {
            true => self.location.clone(),
            false => [&*self.version, " ", &self.field].concat().trim_end().into(),
        }
    }
}

/// A step from a value to one below it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step<Name> {
    Property(Name),
    Items,
    Values,
}

/// Which of the stored objects a change concerns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Concerns {
    /// None in particular.
    Clients,
    All,
    /// Those that are written through its version.
    Version,
    /// Those that set the field.
    Set,
    /// Those that have the field's parent, and not the field.
    Absent,
    /// Those that have a null in the field.
    Null,
    /// Those that have a member in the field that is not among these, which are sorted.
    MembersExcept(Vec<String>),
}
