//! `tidewaiter hooks`: check, plan and run the hooks of a Clusterfile and a plugin folder.

mod files;
mod lint;
mod plan;
mod relay;
mod route;
mod run;
mod table;

use crate::Outcome;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tidewaiter hooks lint -f Clusterfile --plugins plugins
  tidewaiter hooks plan install -f Clusterfile --plugins plugins
  tidewaiter hooks run --phase post-install -f Clusterfile")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Report hooks that sealer would skip or fail on, and files that it would ignore
    Lint(lint::Args),
    /// Show which hook runs on which host, in sealer's order
    Plan(plan::Args),
    /// Run the hooks of an operation or a phase, and nothing else of it
    Run(run::Args),
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    match args.command {
        Command::Lint(args) => lint::run(args),
        Command::Plan(args) => plan::run(args),
        Command::Run(args) => run::run(args),
    }
}
