//! A value that a field shows and changes.

use leptos::prelude::*;

pub struct Bound<T: Send + Sync + 'static> {
    pub shown: Signal<T>,
    on_change: Callback<T>,
}

impl<T: Send + Sync> Clone for Bound<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Bound<T> {}

impl<T: Clone + Send + Sync> Bound<T> {
    pub fn new(
        get: impl Fn() -> T + Send + Sync + 'static,
        set: impl Fn(T) + Send + Sync + 'static,
    ) -> Self {
        Self { shown: Signal::derive(get), on_change: Callback::new(set) }
    }

    pub fn get(self) -> T {
        self.shown.get()
    }

    pub fn set(self, value: T) {
        self.on_change.run(value);
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Bound<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}

/// Binds one field of a signal's value: `bind!(entry.consent.play)`.
macro_rules! bind {
    ($signal:ident . $($field:ident).+) => {
        $crate::ui::Bound::new(
            move || $signal.read().$($field).+.to_owned(),
            move |value| $signal.write().$($field).+ = value,
        )
    };
}
pub(crate) use bind;
