//! A whole check: from loaded files to reports, errors and a summary.

use std::collections::HashMap;
use std::sync::Arc;

use super::cluster::Cluster;
use super::size::SizeTable;
use super::{
    Checker, Executor, Inputs, Manifest, Module, Note, Operation, Options, Policy, Problem, Report, Run,
    crd_diff, keep_ok,
};

/// How many inputs are judged at a time. Only the reports of one batch are in memory together.
const BATCH: usize = 2048;

/// What was read from the files of a check.
#[derive(Debug, Clone, Default)]
pub struct Loaded {
    /// The objects to judge.
    pub inputs: Inputs,
    /// The paths that `inputs` came from, for the error when they hold nothing. With none, that is no error.
    pub input_names: Vec<String>,
    /// The objects that the inputs update.
    pub old: Inputs,
    /// More objects of the cluster, which are not judged.
    pub cluster: Inputs,
}

/// A check that is ready to run.
pub struct Check {
    /// `None` if an error keeps every input from being judged.
    checker: Option<Checker>,
    inputs: Vec<Input>,
    errors: Vec<Problem>,
}

/// An object or a request to judge.
struct Input {
    manifest: Arc<Manifest>,
    /// The object that it updates.
    old: Option<Arc<Manifest>>,
}

impl Check {
    /// `policy` is the result of [`Policy::read`]. Its problems become errors of the run.
    pub fn new(policy: Result<Policy, Vec<Problem>>, loaded: Loaded, options: Options) -> Self {
        let Loaded { inputs, input_names, old, cluster } = loaded;
        let mut errors = Vec::new();
        // A `helm template` that fails at the start of a pipe prints nothing, and that must not pass.
        if policy.is_ok()
            && !input_names.is_empty()
            && inputs.manifests.is_empty()
            && inputs.problems.is_empty()
        {
            errors.push(Problem::general(format!("no objects in {}", input_names.join(", "))));
        }
        errors.extend([inputs.problems, old.problems, cluster.problems].into_iter().flatten());
        let manifests = [inputs.manifests, old.manifests, cluster.manifests];
        match policy.and_then(|policy| prepare(policy, manifests, options).map_err(|problem| vec![problem])) {
            Ok((checker, inputs)) => Self { checker: Some(checker), inputs, errors },
            Err(problems) => Self { checker: None, inputs: Vec::new(), errors: [errors, problems].concat() },
        }
    }

    /// How many inputs there are to judge.
    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    /// Measures every input that is a workload.
    pub fn sizes(&self, executor: &impl Executor) -> SizeTable {
        let measure = |input: &Input| self.checker.as_ref()?.measure(&input.manifest).transpose();
        let mut errors = self.errors.clone();
        SizeTable { workloads: keep_ok(executor.flat_map(&self.inputs, measure), &mut errors), errors }
    }

    /// Judges every input, with the library or with a built module.
    ///
    /// `render` gets each report on the thread that made it. `collect` then gets the report and what was
    /// rendered, in the order of the inputs. The returned run has everything except `results`.
    pub fn run<T: Send>(
        &self,
        module: Option<Module<'_>>,
        executor: &impl Executor,
        render: impl Fn(&Report) -> T + Sync,
        mut collect: impl FnMut(Report, T),
    ) -> Run {
        let notes = self.checker.iter().flat_map(|checker| checker.notes.clone()).collect();
        let mut run = Run { errors: self.errors.clone(), notes, ..Run::default() };
        let judge = |Input { manifest, old }: &Input| {
            let checker = self.checker.as_ref().filter(|one| is_judged(manifest, &one.cluster.options))?;
            let request = checker.request(manifest, old.as_deref());
            let report = request.and_then(|request| checker.report(manifest, &request, module));
            Some(report.map(|report| (render(&report), report)))
        };
        for batch in self.inputs.chunks(BATCH) {
            for (rendered, report) in keep_ok(executor.flat_map(batch, judge), &mut run.errors) {
                run.summary.add(&report);
                collect(report, rendered);
            }
        }
        run.summary.errors = run.errors.len();
        run
    }
}

/// `manifests` are the inputs, the objects that they update, and the others. Cluster reads are answered from all three.
fn prepare(
    policy: Policy,
    manifests: [Vec<Manifest>; 3],
    options: Options,
) -> Result<(Checker, Vec<Input>), Problem> {
    let [inputs, old, others] = manifests.map(|all| Vec::from_iter(all.into_iter().map(Arc::new)));
    // The inputs come last, so that each replaces any other object of its name.
    let mut checker = Checker::new(policy, old.iter().chain(&others).chain(&inputs), None, options)?;
    inputs.iter().chain(&others).for_each(|manifest| checker.scripts.add(&manifest.file, &manifest.document));
    let inputs = match_old_objects(inputs, &old, &checker.cluster);
    if let Some(message) = misuse(&checker.cluster.options, &inputs, !old.is_empty()) {
        return Err(Problem::general(message));
    }
    let updates = inputs.iter().map(|input| (&*input.manifest, input.old.as_deref()));
    let uncompared = crd_diff::uncompared(updates, &Vec::from_iter(checker.settings()));
    checker.notes.extend(uncompared.into_iter().map(Note::Info).chain(checker.advice()));
    Ok((checker, inputs))
}

/// Some operations apply only to Pods.
fn is_judged(manifest: &Manifest, options: &Options) -> bool {
    manifest.is_request || !options.operation.is_for_pods() || manifest.group_kind() == ("", "Pod")
}

/// Gives each input the old object that has the same kind, namespace and name.
fn match_old_objects(inputs: Vec<Arc<Manifest>>, old: &[Arc<Manifest>], cluster: &Cluster) -> Vec<Input> {
    /// The group, kind, namespace and name. A request has none, and a generated name is new each time.
    fn identity<'a>(manifest: &'a Manifest, cluster: &'a Cluster) -> Option<[&'a str; 4]> {
        let (group, kind) = manifest.group_kind();
        (!manifest.is_request && !manifest.is_generated)
            .then(|| [group, kind, cluster.namespace(manifest), &manifest.name])
    }
    let by_identity: HashMap<_, _> =
        old.iter().filter_map(|manifest| Some((identity(manifest, cluster)?, manifest))).collect();
    let with_old = |manifest: Arc<Manifest>| {
        let old = identity(&manifest, cluster).and_then(|key| by_identity.get(&key).copied().cloned());
        Input { manifest, old }
    };
    inputs.into_iter().map(with_old).collect()
}

/// An error message if the operation applies to none of the inputs, or does not go with old objects.
fn misuse(options: &Options, inputs: &[Input], has_old: bool) -> Option<String> {
    let has_objects = inputs.iter().any(|input| !input.manifest.is_request);
    let has_updates = inputs.iter().any(|input| input.old.is_some());
    let name = options.operation.name();
    match options.operation {
        Operation::Update if has_objects && !has_old => {
            Some("an update needs the old objects too (--old)".into())
        }
        Operation::Create | Operation::Update if has_objects && has_old && !has_updates => {
            Some("no old object has the kind, namespace and name of an input".into())
        }
        Operation::Create | Operation::Update => None,
        _ if has_old => Some(format!("old objects go with an update, not with {name}")),
        _ if has_objects && !inputs.iter().any(|input| is_judged(&input.manifest, options)) => {
            Some(format!("{name} is done to Pods, and there is none among the inputs"))
        }
        _ => None,
    }
}
