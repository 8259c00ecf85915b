//! From the path in a finding back to the value that it names.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::json::Node;

/// Follows paths such as `spec.containers[0].resources.limits[example.com/x]`. It indexes each list and object that it
/// passes, so that many paths into one long list do not each walk through it.
#[derive(Default)]
pub struct PathFinder<'a> {
    /// By the address of a value's text, and then by key or position.
    children: BTreeMap<*const u8, BTreeMap<Cow<'a, str>, Node<'a>>>,
}

impl<'a> PathFinder<'a> {
    /// The value at `path` below `start`, or its nearest parent if there is no such value.
    pub fn nearest(&mut self, start: Node<'a>, path: &str) -> Node<'a> {
        let (mut node, mut rest) = (start, path);
        while let Some(next) = self.step(node, rest) {
            (node, rest) = next;
        }
        node
    }

    /// The child that `path` starts with, and the rest of the path. Keys may hold dots and brackets, so the longest wins.
    fn step<'p>(&mut self, node: Node<'a>, path: &'p str) -> Option<(Node<'a>, &'p str)> {
        let children = self.children.entry(node.raw().as_ptr()).or_insert_with(|| {
            let items = node.items_or_empty().enumerate();
            let items = items.map(|(position, item)| (position.to_string().into(), item));
            items.chain(node.entries_or_empty()).collect()
        });
        let ends = path.rmatch_indices(['.', '[']).map(|(end, _)| end);
        [path.len()].into_iter().chain(ends).filter(|&end| end > 0).find_map(|end| {
            let (step, rest) = path.split_at(end);
            let key = match step.strip_prefix('[') {
                Some(step) => step.strip_suffix(']')?,
                None => step.strip_prefix('.').unwrap_or(step),
            };
            Some((*children.get(key)?, rest))
        })
    }
}
