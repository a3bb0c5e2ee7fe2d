//! What the checks have found.

use figurines_core::protocol::figures::counted;
use leptos::prelude::*;

use super::items::MOST_LISTED;
use super::state::{Fault, Studio};

pub fn view(studio: Studio) -> AnyView {
    let row = move |Fault { at, is_error, message }| {
        let place = at.as_ref().map(|(key, _)| key.0.clone());
        let open = move |_| _ = at.clone().map(|(key, pointer)| studio.open(key, Some(pointer)));
        view! {
            <li>
                <button on:click=open>
                    <span class="tag" class:report=is_error>
                        {if is_error { "Error" } else { "Warning" }}
                    </span>
                    <span class="what whole">
                        <b>{place}</b>
                        " "
                        {message}
                    </span>
                </button>
            </li>
        }
    };
    let listed = move || {
        let mut faults = studio.faults.get().unwrap_or_default();
        if faults.is_empty() {
            return view! { <p class="empty">"The checks find nothing wrong."</p> }.into_any();
        }
        faults.sort_by_key(|it| !it.is_error);
        let rows = faults.into_iter().take(MOST_LISTED).map(row);
        view! { <ul class="rows">{rows.collect_view()}</ul> }.into_any()
    };
    listed.into_any()
}

pub fn verdict(faults: Option<&[Fault]>) -> String {
    let Some(faults) = faults else { return "Checking…".to_owned() };
    match faults.iter().filter(|it| it.is_error).count() {
        0 if faults.is_empty() => "No problems".to_owned(),
        0 => counted(faults.len() as u64, "warning"),
        errors => counted(errors as u64, "error"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_are_counted_only_where_there_is_no_error() {
        let faults = [false, false, true].map(|is_error| Fault {
            at: None,
            is_error,
            message: String::new(),
        });
        let verdicts = [0, 2, 3].map(|count| verdict(Some(&faults[..count])));
        assert_eq!(verdicts, ["No problems", "2 warnings", "1 error"]);
    }
}
