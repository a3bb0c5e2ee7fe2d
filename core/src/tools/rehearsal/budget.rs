//! What a number of segments buys.

use serde::Serialize;

use super::Findings;
use crate::rules::Thrift;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BudgetTrial {
    pub segments: u64,
    /// The least thrift that keeps the rehearsed players within it, if any does.
    pub thrift_needed: Option<Thrift>,
    pub steps: Vec<ThriftStep>,
}

/// The same rehearsal, with one step of thrift from its start.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ThriftStep {
    pub thrift: Thrift,
    pub segments_out: u64,
    /// At this cost a player. It errs on the safe side for fewer players, who meet and hear less.
    /// None if nothing goes by SMS, so that there is no limit.
    pub players_carried: Option<u64>,
}

impl BudgetTrial {
    /// `rehearse` plays the run again at the thrift that it is given.
    pub fn weigh<E>(
        segments: u64,
        mut rehearse: impl FnMut(Thrift) -> Result<Findings, E>,
    ) -> Result<Self, E> {
        let steps = Thrift::ALL.into_iter().map(|thrift| {
            let Findings { segments_out, players, .. } = rehearse(thrift)?;
            let players_carried = segments.saturating_mul(players.into()).checked_div(segments_out);
            Ok(ThriftStep { thrift, segments_out, players_carried })
        });
        let steps = steps.collect::<Result<Vec<_>, E>>()?;
        let thrift_needed =
            steps.iter().find(|step| step.segments_out <= segments).map(|step| step.thrift);
        Ok(Self { segments, thrift_needed, steps })
    }
}
