//! Which option of `{count: text|texts}` a number takes.

use intl_pluralrules::{PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use crate::ids::LanguageId;

/// Every form that a language has for everyday numbers has come up by this one.
const ALL_FORMS_BY: u32 = 100;

/// A choice with an option for each of the language's forms follows CLDR's rules. Its options come
/// in the order in which counting first needs them: in Russian for 1, 2 and 5. Any other choice has
/// its first option for one, and its second for more.
pub fn plural_form(language: &LanguageId, count: u32, options: usize) -> usize {
    by_cldr(language, count, options).unwrap_or(usize::from(count != 1))
}

fn by_cldr(language: &LanguageId, count: u32, options: usize) -> Option<usize> {
    let without_region: LanguageIdentifier = language.as_str().split('-').next()?.parse().ok()?;
    let rules = PluralRules::create(without_region, PluralRuleType::CARDINAL).ok()?;
    let mut forms = Vec::new();
    for form in (1..=ALL_FORMS_BY).map(|number| rules.select(number)) {
        if !forms.contains(&form) {
            forms.push(form);
        }
    }
    let form = rules.select(count);
    forms.iter().position(|it| *it == form).filter(|_| forms.len() == options)
}

#[cfg(test)]
mod tests {
    use super::plural_form;

    fn forms(language: &str, options: usize) -> [usize; 6] {
        [1, 2, 5, 11, 21, 22].map(|count| plural_form(&language.into(), count, options))
    }

    #[test]
    fn an_option_for_each_form_follows_the_language() {
        assert_eq!(forms("en-gb", 2), [0, 1, 1, 1, 1, 1]);
        assert_eq!(forms("ru", 3), [0, 1, 2, 2, 0, 1]);
        assert_eq!(forms("pl", 3), [0, 1, 2, 2, 2, 1]);
        assert_eq!(forms("ar", 5), [0, 1, 2, 3, 3, 3]);
    }

    #[test]
    fn any_other_choice_is_between_one_and_more() {
        for language in ["ru", "ja", "ar", "elvish"] {
            assert_eq!(forms(language, 2), [0, 1, 1, 1, 1, 1], "{language}");
        }
    }
}
