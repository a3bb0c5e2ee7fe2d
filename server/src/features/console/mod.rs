//! Running the day: what an operator sees at a glance, and the orders that they give the game.

mod counting;
mod holds;
mod orders;
mod today;

pub use holds::watch_the_clock;

use crate::http::Api;

pub fn routes(api: &mut Api) {
    api.call(today::today).call(today::venue).call(today::backstage).call(today::needs);
    api.call(orders::order).call(orders::tuning).call(counting::estimate).call(counting::try_order);
    api.call(holds::resume_sending).call(holds::trust_clock);
}
