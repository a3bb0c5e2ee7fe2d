//! Seeing to what players need, one operator at a time: help, reports and flagged speech.

mod cases;
mod duty;
mod raising;

pub use cases::waiting;
pub use duty::on_duty;
pub use raising::on_commit;

use crate::http::Api;

pub fn routes(api: &mut Api) {
    api.call(cases::case).call(cases::claim).call(cases::settle).call(duty::set_duty);
}
