//! The run in figures: for operators while it lasts, and for its funder after.

mod funder;
mod misunderstood;

use figurines_core::protocol::Access;
use figurines_core::protocol::statistics::{GetStatistics, Statistics};
pub use funder::report;
pub use misunderstood::on_commit;

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Route};

pub fn routes(api: &mut Api) {
    api.call(statistics).call(misunderstood::propose).call(misunderstood::unanswered);
    api.call(misunderstood::proposals).call(misunderstood::dismiss).call(misunderstood::words);
    api.add(Route::get("/report", Access::Operators, "The report for the funder."), funder::page);
}

async fn statistics(db: Db, engine: EngineHandle, _: GetStatistics) -> Answer<Statistics> {
    let misunderstood = misunderstood::commonest(&db, &engine).await?;
    Ok(Statistics { misunderstood, ..engine.ask(|game| Statistics::of(game)).await? })
}
