//! `/`: the front page.

mod composer;
mod home;
mod join;
mod phone;

fn main() {
    figurines_web::start(home::page);
}
