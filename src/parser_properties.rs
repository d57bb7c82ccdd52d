//! No text makes a parser panic, or give a span that cannot be cut out of the text.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::config::{Document, Layer, Settings};
use crate::lock::Lock;
use crate::source::Spec;
use crate::text::frontmatter::Frontmatter;
use crate::text::references::{Names, Syntax};
use crate::text::{Lines, PackedEdits, markdown};

/// Text made of the `tokens` between `¦`, and of any other characters.
fn text_of(tokens: &'static str) -> impl Strategy<Value = String> {
    let token = select(tokens.split('¦').collect::<Vec<_>>()).prop_map(str::to_owned);
    let piece = prop_oneof![9 => token, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn frontmatter(yaml in text_of("name: ¦name:¦a: ¦\n¦\n¦\r\n¦  ¦\t¦é¦x¦\"¦'¦ #¦>-¦|¦&a ¦*a¦[¦]¦{¦}¦,¦- ¦: ¦? ¦!!str ¦\\¦---")) {
        let text = format!("---\n{yaml}\n---\n");
        let frontmatter = Frontmatter::parse(&text).unwrap();
        for edits in [frontmatter.quoting(&text), frontmatter.naming(&text, "new").into_iter().collect()] {
            prop_assert!(String::from_utf8(PackedEdits::new(&edits).apply(text.as_bytes())).is_ok());
        }
    }

    #[test]
    fn markdown(text in text_of("[¦]¦](¦)¦(¦![¦]: ¦<¦>¦\n¦\n\n¦\r\n¦\r¦> ¦- ¦    ¦\t¦```¦~~~¦`¦\\¦é¦a.md¦/a¦$a¦p:a¦*¦|¦|-|¦<a href=\"¦\"¦[^1]¦---¦\u{feff}")) {
        let names: Names<()> = [("a".to_owned(), ())].into_iter().collect();
        let references = names.find(&text, Syntax::Thorough { plugins: &["p".to_owned()] }).into_iter().map(|reference| reference.span);
        let outline = markdown::outline(&text);
        for span in outline.links.into_iter().map(|link| link.destination).chain(outline.fences).chain(references) {
            prop_assert!(text.get(span.clone()).is_some());
            let (excerpt, within) = Lines::new(&text).excerpt(span);
            prop_assert!(excerpt.get(within).is_some());
        }
    }

    #[test]
    fn source_strings(text in text_of("https://¦ssh://¦file://¦git@¦github.com¦gitlab.com¦/¦/tree/¦/-/¦:¦@¦#¦?¦.git¦.zip¦a¦é¦-¦..¦%¦\\¦ ")) {
        let base = Path::new("/nowhere");
        if let Ok(spec) = Spec::parse(&text, base) {
            prop_assert!(!spec.saved(Some(base)).is_empty());
            spec.name();
        }
    }

    #[test]
    fn locks_and_configs(json in text_of("{¦}¦[¦]¦,¦:¦\n¦\"files\":{¦\"skills\":{¦\"targets\":[¦\"a\"¦\"../a\"¦\"link:é\"¦\"sha256:é\"¦null¦1¦\n<<<<<<< a\n¦\n=======\n¦\n>>>>>>> b\n¦//")) {
        let text = format!("{{\"version\": 1, {json}}}");
        if let Ok(sides) = Lock::parse(text.as_bytes(), "lock") {
            prop_assert_eq!(&Lock::parse(&sides[0].render(), "lock").unwrap()[0], &sides[0]);
        }
        if let Ok(document) = Document::read("config", text.as_bytes()) {
            let _ = Settings::resolve(&[&Layer::read(&document, &mut Vec::new())], &[&document]);
        }
    }
}
