//! The `FPGA_REGION_n` and `FPGA_AFU_n` variables.
//!
//! The runtime hook programs whatever these name and never looks at the mappings, so a container
//! that has a region may carry only pairs that its namespace was granted.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::mapping::Mode;
use crate::admission::Failure;
use crate::devices::problem::{Cause, Problem};
use crate::json::{Error, Node};

const REGION: &str = "FPGA_REGION";
const AFU: &str = "FPGA_AFU";

type Env<'a> = [(Cow<'a, str>, Node<'a>)];

pub fn is_reserved(name: &str) -> bool {
    name.starts_with(REGION) || name.starts_with(AFU)
}

/// One pair of names and values for each region of `(interface, function, regions)`, from 1 up.
pub fn variables(functions: &[(String, String, i64)]) -> impl Iterator<Item = (String, &str)> {
    let regions =
        functions.iter().flat_map(|(interface, afu, count)| (0..*count).map(move |_| (interface, afu)));
    regions.zip(1_u32..).flat_map(|((interface, afu), n)| {
        [(format!("{REGION}_{n}"), &**interface), (format!("{AFU}_{n}"), &**afu)]
    })
}

/// The values by name, if every entry is literal and none is repeated.
fn literal<'e>(env: &'e Env<'_>) -> Result<Option<BTreeMap<&'e str, Cow<'e, str>>>, Error> {
    let mut values = BTreeMap::new();
    for (name, entry) in env {
        let [value, value_from] = entry.fields(["value", "valueFrom"])?;
        if !value_from.is_null() || values.insert(&**name, value.text()?).is_some() {
            return Ok(None);
        }
    }
    Ok(Some(values))
}

/// Whether `env` is just what the translation of `functions` would add.
pub fn is_generated(env: &Env<'_>, functions: &[(String, String, i64)]) -> Result<bool, Error> {
    let Some(mut values) = literal(env)? else { return Ok(false) };
    Ok(variables(functions).all(|(name, value)| values.remove(&*name).is_some_and(|own| own == value))
        && values.is_empty())
}

/// Checks hand-written or already translated env against `regions`, the count for each real name.
pub fn check_pairs(
    env: &Env<'_>,
    mut regions: BTreeMap<&str, i64>,
    catalog: &mut Catalog<'_>,
    problems: &mut Vec<Problem>,
) -> Result<(), Failure> {
    let mut problem = |variable: &str, what: String| {
        let message = what + "; ask for an alias and leave these variables out";
        problems.push(Problem::new(Cause::Variable(variable.into()), "env", message));
    };
    let Some(values) = literal(env)? else {
        problem("", format!("{REGION} and {AFU} variables must be literal and appear once"));
        return Ok(());
    };
    let mut paired = true;
    for (name, value) in &values {
        let (own, other) = if name.starts_with(REGION) { (REGION, AFU) } else { (AFU, REGION) };
        let partner = name.replacen(own, other, 1);
        match values.get(&*partner) {
            // The hook would pass over such a pair, and take one from `envFrom` instead.
            _ if !name[own.len()..].starts_with('_') => {
                problem(name, format!("{name} is reserved, and no {own}_n"))
            }
            None => problem(name, format!("{name} has no {partner}")),
            Some(afu_id) if own == REGION => {
                let real_name = ["region-", value].concat();
                match regions.get_mut(&*real_name) {
                    Some(left) => *left -= 1,
                    None => paired = false,
                }
                if !catalog.grants(&real_name, Mode::Region, Some(afu_id))? {
                    problem(
                        name,
                        format!(
                            "{name} and {partner} match no region-mode AcceleratorFunction of this namespace"
                        ),
                    );
                }
            }
            Some(_) => {}
        }
    }
    if !paired || regions.values().any(|left| *left != 0) {
        problem(
            "",
            format!("each region that the container asks for needs exactly one {REGION} and {AFU} pair"),
        );
    }
    Ok(())
}
