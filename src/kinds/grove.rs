//! Grove's PodCliqueSet: copies of some cliques of Pods, which scaling groups may multiply.

use std::collections::BTreeMap;

use super::common::prelude::*;
use super::kubernetes::SCALE;

const VERSION: &str = "grove.io/v1alpha1";
pub const CLIQUE_SET: ApiResource<'_> = ApiResource::new(VERSION, "PodCliqueSet", "podcliquesets");
pub const SCALING_GROUP: ApiResource<'_> =
    ApiResource::new(VERSION, "PodCliqueScalingGroup", "podcliquescalinggroups");
pub const CLIQUE: ApiResource<'_> = ApiResource::new(VERSION, "PodClique", "podcliques");

const CLIQUES: PodSetPaths<'_> = PodSetPaths {
    zero_is_one: true,
    max_count: "spec.autoScalingConfig.maxReplicas",
    ..pods("spec.podSpec")
        .shaped(Shape::PodSpec)
        .called("clique")
        .each("spec.template.cliques")
        .count(&["spec.replicas"])
};

pub const KINDS: &[Row] = &[Row {
    reader: Some(clique_set),
    scale: SCALE,
    creates: &[SCALING_GROUP, CLIQUE],
    ..of(CLIQUE_SET, &[CLIQUES])
}];

fn clique_set<'a>(workload: &Workload<'a>, _: &Lookup<'a, '_>) -> Counted<'a> {
    let (template, mut size) = (workload.object.at("spec.template")?, Size::default());
    let mut note_sharing = |level: &Field<'_>| {
        let message =
            "the devices of these shared claims were not counted; they are counted when the Pods are created";
        size.note_if_set(level, &["resourceSharing"], message)
    };
    note_sharing(&template)?;
    let mut groups = BTreeMap::new();
    for group in template.at("podCliqueScalingGroups")?.items()? {
        note_sharing(&group)?;
        let (replicas, ceiling) = (group.at("replicas")?, group.at("scaleConfig.maxReplicas")?);
        let most = largest((replicas.count()?.unwrap_or(1), replicas), [(ceiling.count()?, ceiling)]);
        for name in group.node.field("cliqueNames")?.items()? {
            groups.insert(name.text()?, most.clone());
        }
    }
    let mut sets = Vec::new();
    for clique in &workload.sets {
        note_sharing(&clique.item)?;
        let mut pods = clique.counted(&workload.object)?;
        pods.annotations.push(clique.item.node.get("annotations"));
        sets.push(match groups.get(&clique.item.node.field("name")?.text()?) {
            Some((count, field)) => pods.times(*count, "groups", field)?,
            None => pods,
        });
    }
    let copies = workload.object.at("spec.replicas")?;
    Ok(Size { sets, ..size }.times(copies.count()?.unwrap_or(0), "copies", &copies)?)
}
