//! The domain's types, to and from the three that both databases have: BIGINT, TEXT and bytes.

use anyhow::{Context, Result, ensure};
use figurines_core::ids::{AccountId, EventId, GroupId, PlayerId, ReleaseId, TextId};
use figurines_core::narrator::TextKind;
use figurines_core::protocol::accounts::Standing;
use figurines_core::protocol::runs::RunId;
use figurines_core::protocol::screen::Clearance;
use figurines_core::protocol::{Delivery, Role};
use figurines_core::rules::Alert;
use figurines_core::rules::Channel;
use figurines_core::time::{GameTime, WallTime};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::AnyRow;
use sqlx::{Column as _, Row as _};

/// Of every `body` that this program writes.
pub const VERSION: u32 = figurines_core::run::STATE_VERSION;

/// PostgreSQL wants even a NULL to have its column's type.
pub enum Cell {
    Number(Option<i64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

pub trait ToCell {
    const NULL: Cell;

    fn cell(&self) -> Cell;
}

pub trait FromCell: Sized {
    /// None for a NULL.
    fn read(row: &Row, column: usize) -> Result<Option<Self>>;
}

pub struct Row(pub(super) AnyRow);

impl Row {
    pub fn get<T: FromCell>(&self, column: &str) -> Result<T> {
        T::read(self, self.0.try_column(column)?.ordinal())?
            .with_context(|| format!("`{column}` is NULL"))
    }

    /// The document in its `body`, which is in its `version`.
    pub fn body<T: DeserializeOwned>(&self) -> Result<T> {
        read_body(self.get("version")?, self.0.try_get("body")?)
    }
}

/// A struct whose fields are the columns of the same names.
macro_rules! columns {
    ($row:expr, $kind:ident { $($field:ident),* $(,)? }) => {
        $kind { $($field: $row.get(stringify!($field))?),* }
    };
}
pub(crate) use columns;

pub fn body(document: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(document)?)
}

pub fn read_body<T: DeserializeOwned>(version: u32, body: &str) -> Result<T> {
    check_version(version)?;
    Ok(serde_json::from_str(body)?)
}

pub fn check_version(version: u32) -> Result<()> {
    ensure!(
        version <= VERSION,
        "this data was stored by a newer Figurines (state version {version}); upgrade to open it"
    );
    Ok(())
}

impl ToCell for str {
    const NULL: Cell = Cell::Text(None);

    /// PostgreSQL refuses a NUL in any text. JSON bodies have theirs escaped.
    fn cell(&self) -> Cell {
        Cell::Text(Some(self.replace('\0', "")))
    }
}

impl ToCell for String {
    const NULL: Cell = str::NULL;

    fn cell(&self) -> Cell {
        self.as_str().cell()
    }
}

impl FromCell for String {
    fn read(row: &Row, column: usize) -> Result<Option<Self>> {
        Ok(row.0.try_get(column)?)
    }
}

impl ToCell for Vec<u8> {
    const NULL: Cell = Cell::Bytes(None);

    fn cell(&self) -> Cell {
        Cell::Bytes(Some(self.clone()))
    }
}

impl FromCell for Vec<u8> {
    fn read(row: &Row, column: usize) -> Result<Option<Self>> {
        Ok(row.0.try_get(column)?)
    }
}

impl<T: ToCell + ?Sized> ToCell for &T {
    const NULL: Cell = T::NULL;

    fn cell(&self) -> Cell {
        T::cell(self)
    }
}

impl<T: ToCell> ToCell for Option<T> {
    const NULL: Cell = T::NULL;

    fn cell(&self) -> Cell {
        self.as_ref().map_or(T::NULL, T::cell)
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn read(row: &Row, column: usize) -> Result<Option<Self>> {
        T::read(row, column).map(Some)
    }
}

/// Each type, how it gives its number, and how it is made from one.
macro_rules! numbers {
    ($($kind:ty: $number:expr, $from:expr;)*) => {$(
        impl ToCell for $kind {
            const NULL: Cell = Cell::Number(None);

            fn cell(&self) -> Cell {
                let number: fn(Self) -> _ = $number;
                // No stored number is as large as one that does not fit.
                Cell::Number(Some(i128::from(number(*self)).try_into().unwrap_or(i64::MAX)))
            }
        }

        impl FromCell for $kind {
            fn read(row: &Row, column: usize) -> Result<Option<Self>> {
                let number: Option<i64> = row.0.try_get(column)?;
                Ok(number.map(|it| i128::from(it).try_into()).transpose()?.map($from))
            }
        }
    )*};
}

numbers! {
    i64: |it| it, |it| it;
    u32: |it| it, |it| it;
    u64: |it| it, |it| it;
    bool: |it| it, |it: u8| it == 1;
    WallTime: |it| it.0, WallTime;
    GameTime: |it| it.0, GameTime;
    AccountId: |it| it.0, AccountId;
    EventId: |it| it.0, EventId;
    PlayerId: |it| it.0, PlayerId;
    ReleaseId: |it| it.0, ReleaseId;
    RunId: |it| it.0.0, |it| RunId(WallTime(it));
    TextId: |it| it.0, TextId;
}

/// Types that are stored as the one word that they serialise to, such as the name of a variant.
macro_rules! words {
    ($($kind:ty),*) => {$(
        impl $crate::db::ToCell for $kind {
            const NULL: $crate::db::Cell = $crate::db::Cell::Text(None);

            fn cell(&self) -> $crate::db::Cell {
                $crate::db::Cell::Text(Some(figurines_core::protocol::word_for(self)))
            }
        }

        impl $crate::db::FromCell for $kind {
            fn read(row: &$crate::db::Row, column: usize) -> anyhow::Result<Option<Self>> {
                let word = <String as $crate::db::FromCell>::read(row, column)?;
                Ok(word.as_deref().map(figurines_core::protocol::from_word).transpose()?)
            }
        }
    )*};
}
pub(crate) use words;

words!(Alert, Channel, Clearance, Delivery, GroupId, Role, Standing, TextKind);
