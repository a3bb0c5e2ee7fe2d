//! Checking a draft, playing it on the test phone, and rehearsing it.

use std::sync::Arc;

use figurines_core::time::Span;
use figurines_core::tools::rehearsal::{Findings, Plan, Rehearsal};
use figurines_core::tools::studio::worker::{Job, Report};
use figurines_core::town::draft::{Change, Draft};
use figurines_core::town::{Bases, Problem, Release, SourceFile};

/// How much of a run is played between two looks at its progress.
const STRIDE: Span = Span::minutes(10);

type Post<'a> = &'a mut dyn FnMut(Report<Findings>);

#[derive(Default)]
pub struct Runner {
    bases: Bases,
    draft: Draft,
    /// Both are of the draft as it is.
    release: Option<Arc<Release>>,
    problems: Vec<Problem>,
}

impl Runner {
    pub fn run(&mut self, job: Job, post: Post<'_>) -> Result<(), String> {
        match job {
            Job::Bases(files) => {
                let files = files.into_iter().map(|(name, text)| SourceFile::new(name, text));
                self.bases =
                    Bases::read(&Vec::from_iter(files)).or(Err("the bases cannot be read"))?;
            }
            Job::Check(changes, trial) => {
                self.take_in(changes);
                let played = trial.and_then(|trial| trial.play(self.release.clone()?));
                post(Report::Checked(self.problems.clone(), played));
            }
            Job::Survey(trial) => {
                let survey = self.release.clone().and_then(|release| trial.survey(release));
                post(Report::Surveyed(survey.map(Box::new)));
            }
            Job::Rehearse { players, seed, schedule } => {
                self.rehearse(&Plan { players, seed, schedule, ..Plan::default() }, post)?;
            }
        }
        Ok(())
    }

    fn take_in(&mut self, changes: Vec<Change>) {
        if !changes.is_empty() {
            changes.into_iter().for_each(|change| drop(self.draft.apply(change)));
            let loaded = self.draft.load(&self.bases);
            self.release = loaded.release.map(Arc::new);
            self.problems = loaded.problems;
        }
    }

    fn rehearse(&self, plan: &Plan, post: Post<'_>) -> Result<(), String> {
        let release = self.release.clone().ok_or("A town with errors cannot be rehearsed.")?;
        let mut rehearsal = Rehearsal::new(release, plan).map_err(|why| why.to_string())?;
        let mut until = rehearsal.run().now();
        let mut shown = 0;
        while rehearsal.play_until(until, &mut |_, _, _, _| {}) {
            until = until + STRIDE;
            if rehearsal.progress() >= shown + 10 {
                shown = rehearsal.progress();
                post(Report::Progress(shown));
            }
        }
        post(Report::Rehearsed(rehearsal.finish(&mut |_, _, _, _| {})));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::tools::studio::trial::Trial;
    use figurines_core::town::load;

    const REHEARSAL: Job = Job::Rehearse { players: 3, seed: 1, schedule: None };

    fn read(folder: &str) -> Vec<(String, String)> {
        let folder =
            std::fs::read_dir(format!("{}/../content/{folder}", env!("CARGO_MANIFEST_DIR")));
        let files = folder.unwrap().map(Result::unwrap).map(|file| {
            (file.file_name().into_string().unwrap(), std::fs::read_to_string(file.path()).unwrap())
        });
        files.collect()
    }

    fn run(runner: &mut Runner, job: Job) -> Result<Vec<Report<Findings>>, String> {
        let mut reports = Vec::new();
        runner.run(job, &mut |report| reports.push(report)).map(|()| reports)
    }

    fn with_starter_town() -> Runner {
        let mut runner = Runner::default();
        run(&mut runner, Job::Bases(read("base").into_iter().collect())).unwrap();
        let files = read("starter").into_iter().map(|(name, text)| SourceFile::new(name, text));
        let town = load(&Vec::from_iter(files), &runner.bases).town.unwrap();
        runner.take_in(Draft::default().changes_to(&Draft::of(&town)));
        runner
    }

    #[test]
    fn a_sound_draft_plays_on_the_test_phone() {
        let reports = run(&mut with_starter_town(), Job::Check(vec![], Some(Trial::default())));
        let [Report::Checked(problems, Some(played))] = &reports.unwrap()[..] else {
            panic!("nothing was played")
        };
        assert!(!problems.iter().any(Problem::is_error));
        assert_eq!(played.phones.len(), 1);
    }

    #[test]
    fn a_broken_draft_has_problems_and_is_neither_played_nor_rehearsed() {
        let mut runner = with_starter_town();
        let removal = vec![("destination.bakery".into(), None)];
        let reports = run(&mut runner, Job::Check(removal, Some(Trial::default()))).unwrap();
        assert!(
            matches!(&reports[..], [Report::Checked(problems, None)] if problems.iter().any(Problem::is_error))
        );
        assert_eq!(
            run(&mut runner, REHEARSAL).err().unwrap(),
            "A town with errors cannot be rehearsed."
        );
    }

    #[test]
    fn a_rehearsal_reports_rising_progress_and_then_its_findings() {
        let mut reports = run(&mut with_starter_town(), REHEARSAL).unwrap();
        assert!(matches!(reports.pop(), Some(Report::Rehearsed(Findings { players: 3, .. }))));
        assert!(reports.len() > 1);
        assert!(reports.is_sorted_by(
            |a, b| matches!((a, b), (Report::Progress(a), Report::Progress(b)) if a < b)
        ));
    }

    #[test]
    fn unreadable_bases_are_refused() {
        let job = Job::Bases([("en.toml".into(), "[[".into())].into());
        assert_eq!(run(&mut Runner::default(), job).err().unwrap(), "the bases cannot be read");
    }
}
