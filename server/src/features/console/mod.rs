//! Running the day: what an operator sees at a glance, and the orders that they give the game.

mod holds;
mod orders;
mod today;

pub use holds::watch_the_clock;

use crate::http::Api;

pub fn routes(api: &mut Api) {
    api.call(today::today).call(today::venue).call(today::backstage);
    api.call(orders::order).call(orders::estimate).call(orders::tuning);
    api.call(holds::resume_sending).call(holds::trust_clock);
}
