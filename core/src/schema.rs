//! Schemas that cannot be derived.

/// For a type that authors write as a string. The loader checks each by its `format`.
macro_rules! written_as_string {
    ($name:ident, $format:literal) => {
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "format": $format })
            }
        }
    };
}

pub(crate) use written_as_string;
